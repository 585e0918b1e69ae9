# One of leaf0's two uplinks dies for good.
program: [train-mlp, --steps, 100, --hidden, 16, --batch, 64, --device-flops, 3e7]
ranks: 4
platform: {tree: "2;2,2;1,2;1,1"} # 2 leaves of 2 nodes, under 2 spines
faults:
  - {kind: link-down, link: "leaf0:spine1", at: 1s}
