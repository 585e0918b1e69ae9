# A spine drops packets while its links stay up. Nothing is rerouted, and the job aborts.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1"}
faults:
  - {kind: black-hole, switch: spine1, at: 2s}
