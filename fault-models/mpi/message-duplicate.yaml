# A block of a ring arrives twice, and takes the place of the next.
# verdict: wrong-result
program: [train-mlp, --steps, 10, --test-samples, 200, --hidden, 2]
ranks: 4
collectives: {allreduce: ring}
faults:
  - {kind: message-duplicate, rank: 1, call: allreduce, nth: 5, hop: 5}
