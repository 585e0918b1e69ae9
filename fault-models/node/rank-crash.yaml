# A rank is killed as it enters its seventh allreduce; the job resumes from step 4.
# verdict: recovered
program: [train-mlp, --steps, 10, --test-samples, 200, --checkpoint-every, 4]
ranks: 4
recovery: {policy: restart, restart_delay: 30s}
faults:
  - {kind: rank-crash, rank: 2, call: allreduce, nth: 7}
