# An allreduce fails on one rank, and the default handler aborts the job.
# verdict: aborted
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: error-return, rank: 1, call: allreduce, nth: 5, error: intern}
