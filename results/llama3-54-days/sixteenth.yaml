# scenario.yaml with a sixteenth of the replicas, the batch and the storage, and each part failing 16 times as often.
program: [train-llm, --model, llama3-405b, --gpu, h100, --batch, 128, --steps, 9, --checkpoint-every, 1, --checkpoint-size, 356GB]
ranks: 1024
payload: timing-only
platform: superpod-1024
long_run: {duration: 50d, checkpoint_every: 40, sample_steps: 2}
recovery: {policy: restart, max_attempts: 10000, restart_delay: 10min, watchdog: 10min, storage_bandwidth: 125GB/s}
faults:
  - {kind: preset, name: llama3, scale: 16}
