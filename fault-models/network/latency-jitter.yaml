# Every message is delayed by a random time, and each round waits for the unluckiest.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: latency-jitter, mean: 500us, at: 2s, for: 3s}
