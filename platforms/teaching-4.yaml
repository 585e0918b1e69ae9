# 4 nodes, 2 leaves and 2 spines at EDR: small enough to draw
platform:
  tree: "2;2,2;1,2;1,1"
  rate: EDR
