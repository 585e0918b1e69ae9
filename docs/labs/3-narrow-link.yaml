# One of sixteen cables trains at one lane instead of four.
program: [train-llm, --model, gpt2, --steps, 5, --batch, 16]
ranks: 16
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1", rate: HDR}
transport: {stack: nccl}
collectives: {selector: nccl, allreduce: ring}
faults:
  - {kind: link-degrade, link: "node3:leaf0", width: 1x}
