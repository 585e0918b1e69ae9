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
# mpi ping-pong 2x1                              24    2.0%    7.2%   11.4%  ompi3_osu_latency_2ranks_1ppn.txt:1
# mpi stream 2x1                                 23    0.8%    5.0%    6.7%  ompi3_osu_bw_2ranks_1ppn.txt:1
# mpi stream 2x4                                 23    2.2%    6.4%   19.5%  ompi3_osu_mbw_mr_8ranks_4ppn.txt:1
# mpi stream 2x32                                23    1.3%   47.7%   70.9%  ompi3_osu_mbw_mr_64ranks_32ppn.txt:1
# mpi allreduce 2x32                             19    3.9%   20.5%   28.6%  ompi3_osu_allreduce_64ranks_32ppn.txt:2
# all                                           112    1.9%   11.2%   70.9%
#
platform:
  hcas_per_node: 1                       # assumed: the fewest that carry the measured traffic
  rate: EDR                              # assumed: the slowest that carries the measured traffic
  ranks_per_node: 32                     # assumed: the most in any run
  intra_node_bandwidth: 200GB/s          # assumed: the shm_ keys limit MPI inside a node
  link_bandwidth: 12.28GB/s              # fitted
transport:
  send_overhead: 0.1243us                # fitted
  receive_overhead: 0.5928us             # fitted
  least_message_size: 144B               # fitted
  buffer_overhead: 0.2518us              # fitted
  pack_rate: 13.91GB/s                   # fitted
  unpack_rate: 3.683GB/s                 # fitted
  eager_rate: 11.67GB/s                  # fitted
  rendezvous_overhead: 4.155us           # fitted
  shm_send_overhead: 0.1399us            # fitted
  shm_receive_overhead: 0.3915us         # fitted
  shm_buffer_overhead: 0.4011us          # fitted
  shm_pack_rate: 10.66GB/s               # fitted
  shm_unpack_rate: 10.66GB/s             # fitted
  shm_eager_rate: 6.68GB/s               # fitted
  shm_rendezvous_overhead: 0.7567us      # fitted
  shm_rendezvous_rate: 8GB/s             # assumed
  shm_node_rate: 56.99GB/s               # fitted
  call_overhead: 0.09687us               # assumed
  reduce_overhead: 0.09953us             # fitted
  copy_rate: 10.91GB/s                   # fitted
  reduce_rate: 7.898GB/s                 # fitted
  uncached_slowdown: 1.3                 # assumed
  eager_limit: 16KiB                     # fitted
  inline_limit: 128B                     # fitted
  shm_eager_limit: 8KiB                  # fitted
  shm_inline_limit: 16B                  # fitted
  cache_size: 1MiB                       # assumed
collectives:
  selector: openmpi-4.0                  # given
