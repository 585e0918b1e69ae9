# A node's only link flaps. Each outage stalls the whole job, but none outlasts the retry budget.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: link-flap, link: "node3:leaf0", down: 2s, up: 3s, at: 1s, for: 14s}
