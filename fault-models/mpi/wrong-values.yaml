# From step 3 on, one in a hundred of a node's numbers is ten times too large.
# verdict: wrong-result
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: wrong-values, node: node1, step: 3, factor: 10, share: 0.01}
