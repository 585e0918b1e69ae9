/* The tuning model of NCCL 2.20 (graph/tuning.cc) for GPUs joined by NVLink. Its figures only choose an
 * algorithm and a protocol; the time that a call takes comes from the transport and the fabric. Omits: NVLS
 * and CollNet. */
#pragma once

#include "collectives/schedule.h"

/* For the call's algorithm: the double binary tree, or else a ring or a chain. */
double nccl_estimate_s(const Collective *call, Framing framing);

/* With every rank's block. */
size_t nccl_total_bytes(const Collective *call);
bool nccl_is_tree(const Collective *call);
bool nccl_is_rooted(const Collective *call);
