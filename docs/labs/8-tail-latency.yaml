# A front end and four replicas of three stages. One stage of one replica is slow throughout.
program: [serve-classifier, --duration, 2s, --training-steps, 20, --hidden, 16, --test-samples, 200]
ranks: 13
faults:
  - {kind: straggler, node: node5, slowdown: 5}
