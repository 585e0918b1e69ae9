# DGX H100 SuperPOD shape: 4,096 GPUs in 512 nodes, 8 NDR rails, NVLink; 128 leaves, 128 spines, 64 cores
platform:
  tree: "3;32,4,4;1,32,2;1,1,16"
  rate: NDR
  hcas_per_node: 8
  ranks_per_node: 8
  intra_node_bandwidth: 450GB/s
transport: {stack: nccl}
collectives: {selector: nccl}
