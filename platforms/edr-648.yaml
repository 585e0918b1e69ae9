# 648 nodes, the largest two-level tree of 36-port EDR switches
platform:
  tree: "2;18,36;1,18;1,1"
  rate: EDR
