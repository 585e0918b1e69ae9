# A count grows by a million, and the rank reads past its buffer.
# verdict: crashed
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: bad-argument, rank: 1, call: allreduce, nth: 5, argument: count, bit: 20}
