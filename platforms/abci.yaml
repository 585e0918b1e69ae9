# ABCI, calibrated: 4 V100 and 2 EDR adapters a node, Open MPI 4.0.5 and NCCL 2.8.4
# Measurements: AIST, aistabci/abci2.0benchmark (MIT)
#
# Calibrated on 290 measured points
#
# given: set by hand. fitted: the measurements depend on it. assumed: they do not show it.
# Keys that are not here keep their defaults; without `tree`, the fabric is non-blocking and fits the job.
# For NCCL's costs, add --set transport.stack=nccl --set collectives.selector=nccl.
#
# The errors that remain on those points:
# test, nodes x ranks                        points  median     p90   worst  table
# mpi ping-pong 2x1                              24    4.4%   11.0%   21.9%  osu_multi_lat_host_1pairs.txt:1
# mpi ping-pong 2x4                              24    7.1%   65.4%   91.8%  osu_multi_lat_host_4pairs.txt:1
# mpi stream 2x1                                 23    4.1%   11.3%   52.9%  osu_mbw_mr_host_1pairs.txt:1
# mpi stream 2x4                                 23    1.4%   12.0%   21.3%  osu_mbw_mr_host_4pairs.txt:1
# mpi allreduce 1x4                              24    2.4%    7.6%   13.8%  osu_allreduce_host_01nodes_4ppn.txt:2
# mpi allreduce 2x4                              24    3.2%    7.2%   10.7%  osu_allreduce_host_02nodes_4ppn.txt:2
# mpi bcast 1x4                                  26    5.4%   11.9%   46.4%  osu_bcast_host_01nodes_4ppn.txt:2
# mpi bcast 2x4                                  26    5.9%    9.9%   15.1%  osu_bcast_host_02nodes_4ppn.txt:2
# nccl allreduce 1x4                             24    3.5%   15.0%   19.8%  nccl_allreduce_01nodes_4ppn.txt:5
# nccl allreduce 2x4                             24    2.0%   12.6%   19.4%  nccl_allreduce_02nodes_4ppn.txt:9
# nccl bcast 1x4                                 24    9.7%   26.3%   39.6%  nccl_bcast_01nodes_4ppn.txt:5
# nccl bcast 2x4                                 24    2.5%   11.1%   24.4%  nccl_bcast_02nodes_4ppn.txt:9
# all                                           290    3.7%   15.2%   91.8%
#
platform:
  rate: EDR                              # given
  hcas_per_node: 2                       # given
  ranks_per_node: 4                      # assumed: the most in any run
  intra_node_bandwidth: 140.3GB/s        # fitted
  link_bandwidth: 12.41GB/s              # fitted
transport:
  send_overhead: 0.166us                 # fitted
  receive_overhead: 0.4777us             # fitted
  least_message_size: 40B                # fitted
  buffer_overhead: 0.5806us              # fitted
  pack_rate: 12.62GB/s                   # fitted
  unpack_rate: 6.222GB/s                 # fitted
  eager_rate: 11.47GB/s                  # fitted
  rendezvous_overhead: 6.885us           # fitted
  shm_send_overhead: 0.1791us            # fitted
  shm_receive_overhead: 0.05661us        # fitted
  shm_buffer_overhead: 0.2491us          # fitted
  shm_pack_rate: 2.522GB/s               # fitted
  shm_unpack_rate: 23.33GB/s             # fitted
  shm_eager_rate: 18.51GB/s              # fitted
  shm_rendezvous_overhead: 0.3266us      # fitted
  shm_rendezvous_rate: 2.394GB/s         # fitted
  shm_node_rate: 30GB/s                  # assumed
  call_overhead: 0.1463us                # fitted
  reduce_overhead: 0.4155us              # fitted
  copy_rate: 28.55GB/s                   # fitted
  reduce_rate: 26.68GB/s                 # fitted
  uncached_slowdown: 1.184               # fitted
  eager_limit: 32KiB                     # fitted
  inline_limit: 128B                     # fitted
  shm_eager_limit: 4KiB                  # fitted
  shm_inline_limit: 16B                  # fitted
  cache_size: 256KiB                     # fitted
  nccl_link_share: 0.8307                # fitted
  nccl_p2p_rate: 12GB/s                  # assumed
  nccl_launch: 5.158us                   # fitted
  nccl_simple_latency: 6.147us           # fitted
  nccl_ll_latency: 4.713us               # fitted
  nccl_ll128_latency: 4us                # assumed
  nccl_simple_rate: 24GB/s               # assumed
  nccl_ll_rate: 1.745GB/s                # fitted
  nccl_ll128_rate: 20GB/s                # assumed
  nccl_nvlink_simple_latency: 9.284us    # fitted
  nccl_nvlink_ll_latency: 0.3981us       # fitted
  nccl_nvlink_ll128_latency: 1.9us       # assumed
  nccl_nvlink_simple_rate: 6.372GB/s     # fitted
  nccl_nvlink_ll_rate: 2.288GB/s         # fitted
  nccl_nvlink_ll128_rate: 20GB/s         # assumed
collectives:
  selector: openmpi-4.0                  # given
  nccl_ll128: false                      # fitted
