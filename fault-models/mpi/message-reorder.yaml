# Two blocks of a ring change places.
# verdict: wrong-result
program: [train-mlp, --steps, 10, --test-samples, 200, --hidden, 2]
ranks: 4
collectives: {allreduce: ring}
faults:
  - {kind: message-reorder, rank: 1, call: allreduce, nth: 5, hop: 4}
