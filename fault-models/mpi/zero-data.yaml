# One rank's gradient is all zeros in one step.
# verdict: wrong-result
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: zero-data, rank: 3, call: allreduce, nth: 5}
