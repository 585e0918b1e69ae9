# A rank stops after step 5. No connection fails, so the others wait for ever.
# verdict: hung
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: rank-freeze, rank: 2, step: 5}
