# Half of a block is lost in the reduce-scatter half of a ring.
# verdict: wrong-result
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
collectives: {allreduce: ring}
faults:
  - {kind: message-truncate, rank: 1, call: allreduce, nth: 5, hop: 2, keep: 0.5}
