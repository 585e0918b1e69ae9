/* A fabric from a file of any known kind. */
#pragma once

#include "sim/fabric/config.h"
#include "sim/fabric/topology/tree.h"

typedef struct {
    Topology *topology; /* the caller frees it, even after an error */
    TreeShape shape;    /* of no levels, unless the topology is a generated tree */
    double link_latency_s;
} Cabling;

/* Reads `config->file`. The latency, and the shape's adapters and rails, are set beforehand. */
bool import_cabling(const PlatformConfig *config, Cabling *cabling, GError **error);
