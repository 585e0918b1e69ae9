# 1,024 nodes, 32 leaves and 32 spines at HDR, non-blocking
platform:
  tree: "2;32,32;1,32;1,1"
  rate: HDR
