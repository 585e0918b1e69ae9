# DGX H100 SuperPOD shape: 256 GPUs in 32 nodes, 8 NDR rails, NVLink; 8 leaves, 4 spines
platform:
  tree: "2;32,1;1,4;1,8"
  rate: NDR
  hcas_per_node: 8
  ranks_per_node: 8
  intra_node_bandwidth: 450GB/s
transport: {stack: nccl}
collectives: {selector: nccl}
