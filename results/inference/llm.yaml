# A front end on node0 and four replicas of Llama 3 8B on two nodes each; node5 leads the third replica
program: [serve-llm, --failover=500ms, --duration=10s, --window=250ms]
ranks: 9
platform: {tree: "2;4,4;1,4;1,1"}
transport: {stack: nccl}
collectives: {selector: nccl}
payload: timing-only
recovery: {detect_delay: 1s, heartbeat: 500ms, restart_delay: 2s}
