# Training on 16 ranks meets three faults in turn, and ends with the healthy run's loss.
# verdict: recovered
program: [train-mlp, --steps, 400]
ranks: 16
platform:
  tree: "2;5,4;1,4;1,1" # 4 leaves of 5 nodes, under 4 spines; 4 nodes are spare
recovery: {policy: restart, detect_delay: 1s, restart_delay: 3s}
faults:
  - {kind: link-down, link: "leaf0:spine1", at: 2s, for: 2s}
  - {kind: latency-spike, link: "node3:leaf0", add: 10ms, at: 5s, for: 2s}
  - {kind: node-crash, node: node5, at: 9.6s}
