# Replays the faults in a table.
# verdict: slowed
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
platform: {tree: "2;4,2;1,4;1,1"}
faults:
  - {kind: trace, file: trace.csv}
