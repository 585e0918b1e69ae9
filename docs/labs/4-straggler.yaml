# One node of eight computes at half speed.
program: [train-mlp, --steps, 100, --hidden, 16, --batch, 64, --device-flops, 3e7, --rebalance-every, 0]
ranks: 8
faults:
  - {kind: straggler, node: node5, slowdown: 2}
