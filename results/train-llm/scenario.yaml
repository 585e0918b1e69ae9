# Selene's shape: eight A100 and eight HDR adapters a node, on a non-blocking tree that fits the job
program: [train-llm]
platform: {rate: HDR, hcas_per_node: 8, ranks_per_node: 8, intra_node_bandwidth: 300GB/s}
transport: {stack: nccl}
collectives: {selector: nccl}
payload: timing-only
