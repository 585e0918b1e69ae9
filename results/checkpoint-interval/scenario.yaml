# Steps of 70.95 s, so that Daly's interval for these crashes and checkpoints is four steps.
program: [train-llm, --checkpoint-every, 4, --steps, 1600, --batch, 2, --device-flops, 1.2338e10, --checkpoint-size, 200GB]
ranks: 2
payload: timing-only
recovery: {policy: restart, max_attempts: 100000, detect_delay: 5s, restart_delay: 45s, spares: 0}
faults:
  - {kind: node-crash, node: node0, mtbf: 1000s, for: 1ms}
