# An H100 cluster, calibrated for NCCL: 8 GPUs and 8 adapters of 400 Gb/s a node
# Measurements: xxrjun, xxrjun/nccl-tests-cluster (Apache-2.0)
#
# Calibrated on 124 measured points
#
# given: set by hand. fitted: the measurements depend on it. assumed: they do not show it.
# Keys that are not here keep their defaults; without `tree`, the fabric is non-blocking and fits the job.
#
# The errors that remain on those points:
# test, nodes x ranks                        points  median     p90   worst  table
# nccl allreduce 1x4                             10    2.8%    5.3%   10.1%  nccl_N1_G4_cnode3-002.log:3
# nccl allgather 1x4                             10    4.6%    6.6%    6.9%  nccl_N1_G4_cnode3-002.log:34
# nccl reduce_scatter 1x4                        10    5.4%    9.2%    9.3%  nccl_N1_G4_cnode3-002.log:65
# nccl alltoall 1x4                              10    2.8%    6.7%    7.0%  nccl_N1_G4_cnode3-002.log:96
# nccl shift 1x4                                 10    4.6%   54.9%   56.6%  nccl_N1_G4_cnode3-002.log:127
# nccl allreduce 1x8                             10   34.6%   37.3%   37.5%  nccl_N1_G8_cnode3-002.log:3
# nccl allgather 1x8                             10    1.3%    4.6%    5.9%  nccl_N1_G8_cnode3-002.log:38
# nccl reduce_scatter 1x8                        10    1.4%    9.4%   16.9%  nccl_N1_G8_cnode3-002.log:73
# nccl alltoall 1x8                              10    4.7%    9.2%    9.5%  nccl_N1_G8_cnode3-002.log:108
# nccl shift 1x8                                 10    4.6%   76.5%   76.9%  nccl_N1_G8_cnode3-002.log:143
# nccl alltoall 2x1                               3    7.4%    7.5%    7.5%  nccl_N2_G1_cnode3-002_cnode3-003.log:3
# nccl shift 2x1                                  3    4.2%    4.2%    4.2%  nccl_N2_G1_cnode3-002_cnode3-003.log:25
# nccl alltoall 2x2                               3    0.3%    0.3%    0.3%  nccl_N2_G2_cnode3-002_cnode3-003.log:3
# nccl shift 2x2                                  3    4.6%    4.6%    4.6%  nccl_N2_G2_cnode3-002_cnode3-003.log:27
# nccl alltoall 2x4                               3    1.7%    1.7%    1.7%  nccl_N2_G4_cnode3-002_cnode3-003.log:3
# nccl shift 2x4                                  3    6.2%    6.3%    6.4%  nccl_N2_G4_cnode3-002_cnode3-003.log:31
# nccl alltoall 2x8                               3    1.8%    1.9%    1.9%  nccl_N2_G8_cnode3-002_cnode3-003.log:3
# nccl shift 2x8                                  3    3.2%    3.2%    3.2%  nccl_N2_G8_cnode3-002_cnode3-003.log:39
# all                                           124    4.2%   29.6%   76.9%
#
platform:
  rate: NDR                              # given
  hcas_per_node: 8                       # assumed: the fewest that carry the measured traffic
  ranks_per_node: 8                      # assumed: the most in any run
  intra_node_bandwidth: 351.1GB/s        # fitted
transport:
  stack: nccl                            # assumed: every run used NCCL
  nccl_link_share: 0.9636                # fitted
  nccl_p2p_rate: 10.5GB/s                # fitted
  nccl_launch: 32.82us                   # fitted
  nccl_simple_latency: 8.001us           # assumed
  nccl_ll_latency: 2.7us                 # assumed
  nccl_ll128_latency: 4us                # assumed
  nccl_simple_rate: 24GB/s               # assumed
  nccl_ll_rate: 4GB/s                    # assumed
  nccl_ll128_rate: 20GB/s                # assumed
  nccl_nvlink_simple_latency: 1.74us     # fitted
  nccl_nvlink_ll_latency: 0.6us          # assumed
  nccl_nvlink_ll128_latency: 1.9us       # fitted
  nccl_nvlink_simple_rate: 24GB/s        # assumed
  nccl_nvlink_ll_rate: 3.999GB/s         # assumed
  nccl_nvlink_ll128_rate: 20GB/s         # assumed
collectives:
  selector: nccl                         # assumed: every run used NCCL
