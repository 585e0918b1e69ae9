# A spine dies. The job stalls, then runs on the other three.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: switch-failure, switch: spine1, at: 2.3s}
