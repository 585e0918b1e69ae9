# MareNostrum 5, calibrated for NCCL: 4 GPUs a node, taken to have an adapter each
# Measurements: HLC-Lab, HLC-Lab/pico (MIT)
#
# Calibrated on 18 measured points
#
# given: set by hand. fitted: the measurements depend on it. assumed: they do not show it.
# Keys that are not here keep their defaults; without `tree`, the fabric is non-blocking and fits the job.
#
# The errors that remain on those points:
# test, nodes x ranks                        points  median     p90   worst  table
# nccl allreduce (ring) 4x4                       9    8.6%   20.7%   21.9%  nccl_medians.csv:38
# nccl allreduce (double-binary-tree) 4x4         9    5.7%   16.1%   21.5%  nccl_medians.csv:47
# all                                            18    6.3%   20.7%   21.9%
#
platform:
  hcas_per_node: 4                       # given
  rate: HDR                              # assumed: the slowest that carries the measured traffic
  ranks_per_node: 4                      # assumed: the most in any run
  intra_node_bandwidth: 146.3GB/s        # fitted
transport:
  stack: nccl                            # assumed: every run used NCCL
  nccl_link_share: 0.9716                # fitted
  nccl_p2p_rate: 12GB/s                  # assumed
  nccl_launch: 2.602us                   # fitted
  nccl_simple_latency: 7.441us           # fitted
  nccl_ll_latency: 2.622us               # fitted
  nccl_ll128_latency: 3.549us            # fitted
  nccl_simple_rate: 24.07GB/s            # assumed
  nccl_ll_rate: 2.32GB/s                 # fitted
  nccl_ll128_rate: 13.27GB/s             # fitted
  nccl_nvlink_simple_latency: 3.398us    # assumed
  nccl_nvlink_ll_latency: 0.7108us       # fitted
  nccl_nvlink_ll128_latency: 2.119us     # fitted
  nccl_nvlink_simple_rate: 42.37GB/s     # fitted
  nccl_nvlink_ll_rate: 6.544GB/s         # fitted
  nccl_nvlink_ll128_rate: 6.846GB/s      # fitted
collectives:
  selector: nccl                         # assumed: every run used NCCL
  nccl_ll128: true                       # fitted
