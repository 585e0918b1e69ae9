/* Slurm's topology.conf, or the output of `scontrol show topology`. */
#pragma once

#include "sim/fabric/formats/survey.h"

/* Slurm does not know the cables. A node gets `hcas_per_node` to each of its leaves. A leaf gets one uplink
 * for every `oversubscription` adapters, spread over its parents; higher switches do not block. */
bool slurm_topology_read(Survey *survey, int hcas_per_node, double oversubscription, GError **error);
