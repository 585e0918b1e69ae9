# The signs of 100 gradients flip in the allgather half of a ring, so only the ranks downstream get them.
# verdict: wrong-result
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
collectives: {allreduce: ring}
faults:
  - {kind: bit-flip, rank: 1, call: allreduce, nth: 5, hop: 5, elements: 100, bit: 31}
