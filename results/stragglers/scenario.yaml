# Sixteen workers whose steps vary by 3%; `run` sets the program, its mitigation and the straggler
program: [train-mlp, --mode=allreduce, --seed=1, --jitter=0.03, --steps=200, --hidden=32, --evaluate-every=5,
          --test-samples=2000, --checkpoint-every=0, --device-flops=1e8]
ranks: 16
