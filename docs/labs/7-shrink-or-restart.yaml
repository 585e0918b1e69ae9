# One node of four dies early, and a restart takes 3 s.
program: [train-elastic, --steps, 100, --hidden, 16, --batch, 60, --device-flops, 3e7, --checkpoint-every, 10]
ranks: 4
platform: {spare_nodes: 1}
recovery: {policy: shrink, detect_delay: 100ms, heartbeat: 100ms, restart_delay: 3s}
faults:
  - {kind: node-crash, node: node2, at: 1s}
