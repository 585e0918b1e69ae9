# A bad cable: its port counts symbol errors, and go-back-N costs bandwidth.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: bit-errors, link: "node3:leaf0", ber: 5e-6, at: 2s, for: 4s}
