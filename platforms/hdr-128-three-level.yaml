# 128 nodes in 8 pods of 8-port switches at HDR, non-blocking
platform:
  tree: "3;4,4,8;1,4,4;1,1,1"
  rate: HDR
