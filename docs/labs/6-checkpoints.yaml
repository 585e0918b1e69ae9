# A rank crashes every 8 s on average.
program: [train-llm, --model, gpt2, --steps, 200, --batch, 32, --checkpoint-every, 25, --checkpoint-size, 2GB]
ranks: 2
payload: timing-only
recovery: {policy: restart, detect_delay: 100ms, restart_delay: 1s, max_attempts: 100}
faults:
  - {kind: rank-crash, rank: 1, mtbf: 8s}
