# Crashes, spares, a straggler, a stall and a freeze on 64 ranks, to set long-run mode beside full runs.
program: [train-llm, --checkpoint-every, 10, --steps, 200, --batch, 512, --jitter, 0.03, --checkpoint-size, 40GB]
ranks: 64
payload: timing-only
platform: {tree: '2;9,8;1,9;1,1'}
collectives: {allreduce: recursive-doubling}
recovery: {policy: restart, max_attempts: 99, detect_delay: 1s, restart_delay: 2s, watchdog: 5s}
faults:
  - {kind: node-crash, node: random, mtbf: 10s, for: 20s}
  - {kind: straggler, node: node9, slowdown: 2, at: 1s, for: 8s}
  - {kind: link-down, link: 'node20:leaf2', at: 14s, for: 0.5s}
  - {kind: rank-freeze, rank: 7, at: 30s}
