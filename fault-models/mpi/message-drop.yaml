# One message of a ring is lost, and the ring stands still.
# verdict: hung
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
collectives: {allreduce: ring}
faults:
  - {kind: message-drop, rank: 1, call: allreduce, nth: 5, hop: 2}
