# A rank leaves out one allreduce, and is one short at the end.
# verdict: hung
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: skip-collective, rank: 1, call: allreduce, nth: 5}
