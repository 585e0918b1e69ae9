# For three seconds, every message through one spine takes 5 ms longer.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: latency-spike, switch: spine1, add: 5ms, at: 2s, for: 3s}
