/* A SimGrid platform that holds one FAT_TREE cluster. */
#pragma once

#include "sim/fabric/formats/text_file.h"
#include "sim/fabric/topology/tree.h"

/* The shape's adapters and rails are set beforehand. The caller frees the topology, even after an error. */
bool simgrid_read(const TextFile *file, Generation generation, TreeShape *shape, double *link_latency_s,
                  Topology **topology, GError **error);
