# One rank gets the previous step's sum, and from then on its model differs from the others'.
# verdict: wrong-result
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: stale-data, rank: 3, call: allreduce, nth: 5, where: receive}
