# Llama 3 405B on 16,384 GPUs at the published failure rates. The program's own checkpoint interval only makes the
# short simulations write one; long_run has that of the study.
program: [train-llm, --model, llama3-405b, --gpu, h100, --steps, 9, --checkpoint-every, 1, --checkpoint-size, 5.7TB]
ranks: 16384
payload: timing-only
platform: superpod-16384
long_run: {duration: 50d, checkpoint_every: 40, sample_steps: 2}
recovery: {policy: restart, max_attempts: 10000, restart_delay: 10min, watchdog: 10min, storage_bandwidth: 2TB/s}
faults:
  - {kind: preset, name: llama3}
