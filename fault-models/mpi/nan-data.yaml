# One NaN in one rank's gradient reaches every weight.
# verdict: diverged
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: nan-data, rank: 3, call: allreduce, nth: 5, element: 50885}
