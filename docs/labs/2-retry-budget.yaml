# A node's only cable is pulled, and put back.
program: [train-mlp, --steps, 100, --hidden, 16, --batch, 64, --device-flops, 3e7]
ranks: 4
faults:
  - {kind: link-down, link: "node1:leaf0", at: 1s, for: 5s}
