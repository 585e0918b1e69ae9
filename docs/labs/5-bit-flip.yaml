# One bit flips in one gradient that rank 1 sends, once. Element 12720 is a weight of the output layer.
program: [train-mlp, --steps, 100, --hidden, 16, --batch, 64, --optimizer, sgd, --test-samples, 1000]
ranks: 4
faults:
  - {kind: bit-flip, rank: 1, call: allreduce, nth: 50, element: 12720, bit: 30}
