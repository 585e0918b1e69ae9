# MPI_Init fails in the first attempt; the second runs through.
# verdict: recovered
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
recovery: {policy: restart, restart_delay: 30s}
faults:
  - {kind: startup-failure, node: node2}
