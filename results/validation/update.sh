#!/bin/bash
# Calibrates the presets of real clusters in platforms/, and validates them into this folder.
# usage: results/validation/update.sh DATA [CLUSTER...], where DATA holds a folder of measurements for each cluster
set -euo pipefail
here=$(dirname "$(realpath "$0")")
root=$here/../..
faultline=${FAULTLINE:-$root/build/bin/faultline}
data=$(realpath "$1")
shift
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

calibrate() { # NAME DESCRIPTION CREDIT ARGUMENTS...
    "$faultline" calibrate --out "$work/$1.yaml" "${@:4}" > /dev/null
    printf '# %s\n# Measurements: %s\n#\n' "$2" "$3" | cat - "$work/$1.yaml" > "$root/platforms/$1.yaml"
}

validate() { # NAME FILES...
    "$faultline" validate --platform "$1" --out "$work/$1" "${@:2}" | tail -3 | sed -n "1s/^all/$1/p"
    cp "$work/$1/validation.csv" "$here/$1.csv"
    cp "$work/$1/validation.svg" "$here/$1.svg"
}

abci() {
    cd "$data/abci-v100-edr"
    calibrate abci 'ABCI, calibrated: 4 V100 and 2 EDR adapters a node, Open MPI 4.0.5 and NCCL 2.8.4' \
        'AIST, aistabci/abci2.0benchmark (MIT)' --set platform.rate=EDR --set platform.hcas_per_node=2 \
        --set collectives.selector=openmpi-4.0 osu_{multi_lat,mbw_mr}_host_* osu_*_host_0[12]nodes_* nccl_*_0[12]nodes_*
    validate abci osu_*_host_* nccl_*
}

marenostrum5() {
    awk -F, 'NR == 1 || /nccl/' "$data/marenostrum5/derived_medians.csv" > "$work/nccl_medians.csv"
    calibrate marenostrum5 'MareNostrum 5, calibrated for NCCL: 4 GPUs a node, taken to have an adapter each' \
        'HLC-Lab, HLC-Lab/pico (MIT)' --set platform.hcas_per_node=4 "$work/nccl_medians.csv@4x4"
    validate marenostrum5 "$work/nccl_medians.csv"
}

h100() {
    cd "$data/h100-10node"
    calibrate h100 'An H100 cluster, calibrated for NCCL: 8 GPUs and 8 adapters of 400 Gb/s a node' \
        'xxrjun, xxrjun/nccl-tests-cluster (Apache-2.0)' --set platform.rate=NDR nccl_N[12]_*.log
    validate h100 nccl_*.log
}

packed_nodes() { # NAME DESCRIPTION FOLDER PREFIX
    cd "$data/$3"
    calibrate "$1" "$2" 'StackHPC, stackhpc/hpc-tests (Apache-2.0)' --set collectives.selector=openmpi-4.0 \
        "$4"_osu_{latency,bw,mbw_mr_{8,64}ranks,allreduce}_*
    validate "$1" "$4"_osu_*
}

alaska() {
    packed_nodes alaska 'AlaSKA, calibrated: 32 ranks and one 100 Gb/s adapter a node, Open MPI 4' alaska-100g ompi4
}

csd3() {
    packed_nodes csd3 'CSD3 Cascade Lake, calibrated: one 100 Gb/s adapter a node, Open MPI 3' csd3-cclake-100g ompi3
}

for cluster in ${*:-abci marenostrum5 h100 alaska csd3}; do
    "$cluster"
done
