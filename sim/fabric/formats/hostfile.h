/* The host files of Open MPI ("node3 slots=4"), MPICH ("node3:4") and Slurm (a name for each rank). */
#pragma once

#include "sim/fabric/topology/topology.h"

typedef struct {
    int node;
    int slots;
} HostSlots;

/* An array of HostSlots, one for each line. A line without a count gives `usual_slots`, or one slot if its
 * node is named again. */
GArray *hostfile_read(const char *path, const Topology *topology, int usual_slots, GError **error);
