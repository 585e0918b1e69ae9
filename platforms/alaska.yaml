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
# mpi ping-pong 2x1                              24    2.1%    7.6%   11.9%  ompi4_osu_latency_2ranks_1ppn.txt:1
# mpi stream 2x1                                 23    3.6%   10.9%   20.4%  ompi4_osu_bw_2ranks_1ppn.txt:1
# mpi stream 2x4                                 23    0.9%    7.9%   22.5%  ompi4_osu_mbw_mr_8ranks_4ppn.txt:1
# mpi stream 2x32                                23    2.8%   55.4%   56.9%  ompi4_osu_mbw_mr_64ranks_32ppn.txt:1
# mpi allreduce 2x32                             19    7.0%   54.1%   69.2%  ompi4_osu_allreduce_64ranks_32ppn.txt:2
# all                                           112    2.2%   30.4%   69.2%
#
platform:
  hcas_per_node: 1                       # assumed: the fewest that carry the measured traffic
  rate: EDR                              # assumed: the slowest that carries the measured traffic
  ranks_per_node: 32                     # assumed: the most in any run
  intra_node_bandwidth: 200GB/s          # assumed: the shm_ keys limit MPI inside a node
  link_bandwidth: 12.12GB/s              # fitted
transport:
  send_overhead: 0.1078us                # fitted
  receive_overhead: 0.6544us             # fitted
  least_message_size: 227B               # fitted
  buffer_overhead: 0.6442us              # fitted
  pack_rate: 14.43GB/s                   # fitted
  unpack_rate: 5.102GB/s                 # fitted
  eager_rate: 13.39GB/s                  # fitted
  rendezvous_overhead: 3.488us           # fitted
  shm_send_overhead: 0.1162us            # fitted
  shm_receive_overhead: 0.16us           # fitted
  shm_buffer_overhead: 0.3284us          # fitted
  shm_pack_rate: 10.72GB/s               # assumed
  shm_unpack_rate: 11.03GB/s             # assumed
  shm_eager_rate: 7.027GB/s              # assumed
  shm_rendezvous_overhead: 11.89us       # fitted
  shm_rendezvous_rate: 5.76GB/s          # fitted
  call_overhead: 0.09967us               # assumed
  reduce_overhead: 0.09822us             # fitted
  copy_rate: 12.19GB/s                   # assumed
  reduce_rate: 2.688GB/s                 # fitted
  uncached_slowdown: 1.3                 # assumed
  eager_limit: 8KiB                      # fitted
  inline_limit: 128B                     # fitted
  shm_eager_limit: 8KiB                  # fitted
  shm_inline_limit: 64B                  # fitted
  cache_size: 1MiB                       # fitted
collectives:
  selector: openmpi-5                    # fitted
