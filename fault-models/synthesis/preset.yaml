# Meta's failure rate, three million times over, so that a short job sees it.
# verdict: recovered
program: [train-mlp, --steps, 10, --test-samples, 200, --checkpoint-every, 4]
ranks: 4
recovery: {policy: restart, restart_delay: 30s}
faults:
  - {kind: preset, name: meta-rsc1, scale: 3e6, until: 1s}
