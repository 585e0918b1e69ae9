# 16 nodes, 4 leaves and 4 spines at HDR, non-blocking
platform:
  tree: "2;4,4;1,4;1,1"
  rate: HDR
