# One node is slow, one grows slow and one is slow on and off. Each step waits for the slowest.
# verdict: slowed
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: straggler, node: node1, slowdown: 1.5, at: 0.1s, for: 0.3s}
  - {kind: straggler, node: node2, slowdown: 3, ramp: 0.5s, at: 0.5s, for: 0.5s}
  - {kind: straggler, node: node3, slowdown: 2, period: 0.2s, duty: 0.25, at: 1s}
