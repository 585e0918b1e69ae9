# CSD3 Cascade Lake, calibrated: one 100 Gb/s adapter a node, Open MPI 3
# Measurements: StackHPC, stackhpc/hpc-tests (Apache-2.0)
#
# Calibrated on 112 measured points
#
# given: set by hand. fitted: the measurements depend on it. assumed: they do not show it.
# Keys that are not here keep their defaults; without `tree`, the fabric is non-blocking and fits the job.
#
# The errors that remain on those points:
# test, nodes x ranks                        points  median     p90   worst  table
# mpi ping-pong 2x1                              24    2.0%    7.1%   11.6%  ompi3_osu_latency_2ranks_1ppn.txt:1
# mpi stream 2x1                                 23    1.2%    5.2%    6.8%  ompi3_osu_bw_2ranks_1ppn.txt:1
# mpi stream 2x4                                 23    2.0%    6.6%   20.0%  ompi3_osu_mbw_mr_8ranks_4ppn.txt:1
# mpi stream 2x32                                23    2.5%   49.4%   70.1%  ompi3_osu_mbw_mr_64ranks_32ppn.txt:1
# mpi allreduce 2x32                             19    6.1%   17.5%   25.3%  ompi3_osu_allreduce_64ranks_32ppn.txt:2
# all                                           112    2.1%   14.3%   70.1%
#
platform:
  hcas_per_node: 1                       # assumed: the fewest that carry the measured traffic
  rate: EDR                              # assumed: the slowest that carries the measured traffic
  ranks_per_node: 32                     # assumed: the most in any run
  intra_node_bandwidth: 200GB/s          # assumed: the shm_ keys limit MPI inside a node
  link_bandwidth: 12.29GB/s              # fitted
transport:
  send_overhead: 0.1246us                # fitted
  receive_overhead: 0.5914us             # fitted
  least_message_size: 153B               # fitted
  buffer_overhead: 0.2522us              # fitted
  pack_rate: 14.01GB/s                   # fitted
  unpack_rate: 3.664GB/s                 # fitted
  eager_rate: 11.63GB/s                  # fitted
  rendezvous_overhead: 4.165us           # fitted
  shm_send_overhead: 0.1065us            # fitted
  shm_receive_overhead: 0.1515us         # fitted
  shm_buffer_overhead: 0.3121us          # fitted
  shm_pack_rate: 10.7GB/s                # assumed
  shm_unpack_rate: 11.04GB/s             # assumed
  shm_eager_rate: 7.021GB/s              # fitted
  shm_rendezvous_overhead: 11.07us       # fitted
  shm_rendezvous_rate: 11.97GB/s         # fitted
  call_overhead: 0.0997us                # assumed
  reduce_overhead: 0.09744us             # fitted
  copy_rate: 13.09GB/s                   # fitted
  reduce_rate: 8.459GB/s                 # fitted
  uncached_slowdown: 1.3                 # assumed
  eager_limit: 16KiB                     # fitted
  inline_limit: 128B                     # fitted
  shm_eager_limit: 8KiB                  # fitted
  shm_inline_limit: 64B                  # fitted
  cache_size: 1MiB                       # fitted
collectives:
  selector: openmpi-5                    # fitted
