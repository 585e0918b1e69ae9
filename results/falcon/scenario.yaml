# FALCON's largest experiment: 40 billion parameters on 32 nodes of 8 GPUs (tensor 8, data 16, pipeline 2).
# One rank stands for each node: it has one GPU's eighth of the compute and of the gradient, and one 400 Gb/s link.
program: [train-llm, --model=gpt-40b, --gpu=h100, --tensor-parallel=1, --layers=6, --vocabulary=6400, --batch=256,
          --jitter=0.03, --steps=100000, --checkpoint-every=0, --rebalance-every=5]
ranks: 32
seed: 101
payload: timing-only
time_limit: 40min
platform: {tree: "2;8,5;1,8;1,1", rate: NDR}
transport: {stack: ideal}
collectives: {allreduce: ring}
recovery: {spares: 8}
mitigation: {policy: falcon}
faults:
  - {kind: straggler, node: job, slowdown: 1.5, mtbf: 5min, limit: 5, for: 10min, repair: exponential}
  - {kind: straggler, node: job, slowdown: 2.2, mtbf: 5min, limit: 5, for: 10min, repair: exponential}
  - {kind: congestion, link: "leaf[0-3]:spine0", flows: 7, mtbf: 6min, limit: 2, for: 24min, repair: exponential}
