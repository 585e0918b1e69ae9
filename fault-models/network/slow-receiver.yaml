# A node takes packets in at a tenth of its link's rate. PortXmitWait rises on the links that feed it.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: slow-receiver, node: node3, share: 0.1, at: 2s, for: 4s}
