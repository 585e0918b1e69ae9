# One packet in a hundred is lost. Most cost a round trip; a message's last costs a timeout.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: packet-loss, node: node3, rate: 0.01, at: 2s, for: 4s}
