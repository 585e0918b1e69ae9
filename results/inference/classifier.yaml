# A front end on node0 and four replicas of three stages; node5 is the middle stage of the second replica
program: [serve-classifier, --failover=30ms, --duration=10s, --window=250ms]
ranks: 13
platform: {tree: "2;4,4;1,4;1,1"}
recovery: {detect_delay: 1s, heartbeat: 500ms, restart_delay: 2s}
