# 64 nodes on 8 leaves with 4 uplinks each, at HDR: 2:1 oversubscribed
platform:
  tree: "2;8,8;1,4;1,1"
  rate: HDR
