#!/bin/bash
# Repeats the MPI collectives of abci.csv under plain smpirun, with the same benchmark and tree, into abci-smpi.csv.
# SMPI keeps its default network model and its own Open MPI selector, with the calibrated link rate and 12 GB/s in a node.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
root=$here/../..
faultline=${FAULTLINE:-$root/build/bin/faultline}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

# All ranks share one buffer, as SMPI's manual advises for large runs.
cat > shared.h <<'END'
#include <mpi.h>
#include <sys/mman.h>
#define mmap(address, bytes, ...) SMPI_SHARED_MALLOC(bytes)
#define munmap(address, bytes) SMPI_SHARED_FREE(address)
END
smpicc -O2 -D_GNU_SOURCE -include shared.h "$root"/workloads/mpi-bench/*.c "$root"/workloads/common/{job,options}.c -lm -o bench
"$faultline" platform export abci --set platform.tree='2;16,2;1,16;1,1' --set platform.hcas_per_node=1 |
    sed '/<config>/,/<\/config>/d; s/loopback_bw="[^"]*"/loopback_bw="12GBps"/' > abci.xml

head -1 "$here/abci.csv" > out.csv
for nodes in 4 8 16 32; do
    awk -F, -v nodes=$nodes '$2 == "mpi" && $5 == nodes' "$here/abci.csv" > rows.csv
    seq -f 'node%g:4' 0 $((nodes - 1)) > hosts
    smpirun -np $((4 * nodes)) -platform abci.xml -hostfile hosts --log=root.thres:error \
        --cfg=smpi/coll-selector:ompi --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 ./bench \
        --points "$(awk -F, '{printf "%s,%d,0,0,%d,1,0/", $3, $7, $7 <= 65536}' rows.csv)" | cut -d' ' -f3 > times
    paste -d, rows.csv times | awk -F, -v OFS=, '{$9 = $11; $10 = sprintf("%.4f", $9 / $8 - 1); NF = 10; print}' >> out.csv
done
cp out.csv "$here/abci-smpi.csv"
