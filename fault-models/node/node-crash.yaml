# A node dies; the job restarts on a spare and resumes from its last checkpoint.
# verdict: recovered
program: [train-mlp, --steps, 10, --test-samples, 200, --checkpoint-every, 4]
ranks: 4
platform: {tree: "2;4,2;1,4;1,1"}
recovery: {policy: restart, restart_delay: 30s}
faults:
  - {kind: node-crash, node: node2, at: 0.7s}
