# An uplink dies. The subnet manager reroutes, and the stalled transfers resume at their next retry.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: link-down, link: "leaf0:spine1", at: 2.3s, for: 3s}
