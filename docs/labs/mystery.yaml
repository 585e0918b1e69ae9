# The healthy job behind `faultline mystery`. Its collective uses every link.
program: [train-llm, --model, gpt2, --steps, 30, --batch, 16]
ranks: 16
payload: timing-only
platform: {tree: "2;4,4;1,4;1,1", rate: EDR}
collectives: {allreduce: rabenseifner}
