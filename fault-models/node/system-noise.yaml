# Each rank loses 2.5% of its time, and the job, which waits for the unluckiest, loses more.
# verdict: slowed
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: system-noise, detour: 2.5ms, interval: 100ms}
