#!/bin/bash
# Prints the error table of docs/validation.md from the CSV files beside it.
set -euo pipefail
cd "$(dirname "$0")"

row() { # LABEL FILE CONDITION
    awk -F, 'NR > 1 { library = $2; test = $3; nodes = $5; bytes = $7; if ('"$3"') print ($10 < 0 ? -$10 : $10) }' "$2" | sort -g |
        awk -v label="$1" '
            function quantile(q,  at, i) { at = 1 + q * (NR - 1); i = int(at); return 100 * (e[i] + (at - i) * (e[i + 1] - e[i])) }
            { e[NR] = $1 }
            END { printf "| %s | %d | %.1f%% | %.1f%% | %.0f%% |\n", label, NR, quantile(0.5), quantile(0.9), quantile(1) }'
}

jumps='(library == "mpi" && test == "allreduce" && nodes == 32 && bytes >= 2^18 || library == "nccl" && test == "bcast" && nodes == 4 && bytes >= 2^22)'
echo '| Runs | Points | Median error | 90th percentile | Worst |'
echo '|---|---|---|---|---|'
row 'ABCI, 4 to 32 nodes, every point' abci.csv 'nodes > 2'
row '… without the two jumps' abci.csv "nodes > 2 && !$jumps"
row '… of those, NCCL' abci.csv "nodes > 2 && !$jumps && library == \"nccl\""
row '… of those, MPI' abci.csv "nodes > 2 && !$jumps && library == \"mpi\""
row '… the same MPI points under plain SMPI' abci-smpi.csv "!$jumps"
row '… the two jumps' abci.csv "$jumps"
row 'MareNostrum 5, NCCL, 8 to 64 nodes' marenostrum5.csv 'nodes > 4'
row '… with the fitted 4 nodes' marenostrum5.csv 1
row 'H100, 10 nodes, every point (from 32 MiB)' h100.csv 'nodes > 2'
row '… from 256 MiB' h100.csv 'nodes > 2 && bytes > 2.6e8'
row 'AlaSKA, allgather and all-to-all, 2 nodes of 32 ranks' alaska.csv 'test ~ /^all(gather|toall)/'
row 'CSD3, the same' csd3.csv 'test ~ /^all(gather|toall)/'
