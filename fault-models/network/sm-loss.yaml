# The subnet manager dies, so nobody reroutes a dead uplink before the retry budget runs out.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: sm-loss, at: 1s}
  - {kind: link-down, link: "leaf0:spine1", at: 2s}
