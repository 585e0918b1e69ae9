# An adapter dies. With rail failover the job goes on; set it to false and the job aborts.
program: [train-llm, --steps, 20]
ranks: 16
compute: declared
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1", hcas_per_node: 2}
transport: {rail_failover: true}
faults:
  - {kind: hca-failure, hca: node3/hca1, at: 2s}
