# For half a second, the first message of each of a rank's allreduces is 20 ms late.
# verdict: slowed
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: message-delay, rank: 1, call: allreduce, add: 20ms, at: 0.2s, for: 0.5s}
