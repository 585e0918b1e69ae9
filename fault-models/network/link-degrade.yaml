# One cable trains at a single lane, and every allreduce waits for it.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: link-degrade, link: "node3:leaf0", width: 1x, at: 2s, for: 4s}
