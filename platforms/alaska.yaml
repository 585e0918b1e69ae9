# AlaSKA, calibrated: 32 ranks and one 100 Gb/s adapter a node, Open MPI 4
# Measurements: StackHPC, stackhpc/hpc-tests (Apache-2.0)
#
# Calibrated on 112 measured points
#
# given: set by hand. fitted: the measurements depend on it. assumed: they do not show it.
# Keys that are not here keep their defaults; without `tree`, the fabric is non-blocking and fits the job.
#
# The errors that remain on those points:
# test, nodes x ranks                        points  median     p90   worst  table
# mpi ping-pong 2x1                              24    2.0%    7.7%   12.1%  ompi4_osu_latency_2ranks_1ppn.txt:1
# mpi stream 2x1                                 23    3.4%   11.1%   19.8%  ompi4_osu_bw_2ranks_1ppn.txt:1
# mpi stream 2x4                                 23    1.0%    7.8%   22.2%  ompi4_osu_mbw_mr_8ranks_4ppn.txt:1
# mpi stream 2x32                                23    3.7%   31.1%   50.9%  ompi4_osu_mbw_mr_64ranks_32ppn.txt:1
# mpi allreduce 2x32                             19    2.9%   16.2%   31.8%  ompi4_osu_allreduce_64ranks_32ppn.txt:2
# all                                           112    1.9%   17.8%   50.9%
#
platform:
  hcas_per_node: 1                       # assumed: the fewest that carry the measured traffic
  rate: EDR                              # assumed: the slowest that carries the measured traffic
  ranks_per_node: 32                     # assumed: the most in any run
  intra_node_bandwidth: 200GB/s          # assumed: the shm_ keys limit MPI inside a node
  link_bandwidth: 12.14GB/s              # fitted
transport:
  send_overhead: 0.1073us                # fitted
  receive_overhead: 0.6569us             # fitted
  least_message_size: 174B               # fitted
  buffer_overhead: 0.6392us              # fitted
  pack_rate: 13.98GB/s                   # fitted
  unpack_rate: 5.114GB/s                 # fitted
  eager_rate: 12.64GB/s                  # fitted
  rendezvous_overhead: 3.816us           # fitted
  shm_send_overhead: 0.1405us            # fitted
  shm_receive_overhead: 0.4082us         # fitted
  shm_buffer_overhead: 0.5406us          # fitted
  shm_pack_rate: 8.497GB/s               # fitted
  shm_unpack_rate: 8.497GB/s             # fitted
  shm_eager_rate: 3.193GB/s              # fitted
  shm_rendezvous_overhead: 0.8105us      # assumed
  shm_rendezvous_rate: 8GB/s             # assumed
  shm_node_rate: 19.93GB/s               # fitted
  call_overhead: 0.09457us               # assumed
  reduce_overhead: 0.09178us             # fitted
  copy_rate: 9.026GB/s                   # fitted
  reduce_rate: 6.248GB/s                 # fitted
  uncached_slowdown: 1.3                 # assumed
  eager_limit: 8KiB                      # fitted
  inline_limit: 128B                     # fitted
  shm_eager_limit: 8KiB                  # fitted
  shm_inline_limit: 16B                  # fitted
  cache_size: 1MiB                       # assumed
collectives:
  selector: openmpi-4.0                  # given
