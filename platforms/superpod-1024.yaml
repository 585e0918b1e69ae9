# DGX H100 SuperPOD shape: 1,024 GPUs in 128 nodes, 8 NDR rails, NVLink; 32 leaves, 16 spines
platform:
  tree: "2;32,4;1,16;1,2"
  rate: NDR
  hcas_per_node: 8
  ranks_per_node: 8
  intra_node_bandwidth: 450GB/s
transport: {stack: nccl}
collectives: {selector: nccl}
