# Nodes run hot in bursts, at times with their rack, and half of those hit degrade their link soon after.
# verdict: slowed
program: [train-mlp, --steps, 10, --test-samples, 200]
ranks: 4
faults:
  - {kind: straggler, node: random, slowdown: 2, id: heat, arrival: bursts, mtbf: 50ms, burst_length: 200ms,
     burst_gap: 300ms, for: 100ms, repair: lognormal, together: rack, rack_nodes: 2, together_chance: 0.5}
  - {kind: link-degrade, link: same, width: 1x, after: heat, lag: 20ms, chance: 0.5, for: 200ms}
