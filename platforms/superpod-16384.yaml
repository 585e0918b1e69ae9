# DGX H100 SuperPOD shape: 16,384 GPUs in 2,048 nodes, 8 NDR rails, NVLink; 512 leaves, 512 spines, 256 cores
platform:
  tree: "3;32,4,16;1,32,8;1,1,4"
  rate: NDR
  hcas_per_node: 8
  ranks_per_node: 8
  intra_node_bandwidth: 450GB/s
transport: {stack: nccl}
collectives: {selector: nccl}
