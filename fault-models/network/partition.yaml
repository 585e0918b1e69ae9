# A leaf is cut off for five seconds, which the retry budget just covers.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: partition, switch: leaf1, at: 2s, for: 5s}
