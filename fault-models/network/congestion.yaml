# Another tenant loads an uplink, and later floods one of the job's nodes.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: congestion, link: "leaf0:spine1", flows: 3, at: 1s, for: 2s}
  - {kind: congestion, node: node5, flows: 8, at: 5s, for: 2s}
