/* A cluster as it is built: cabled, routed, and with a job placed on it. */
#pragma once

#include "sim/base/part.h"
#include "sim/fabric/config.h"

typedef struct Platform Platform;

/* Builds and routes the platform, and places `n_ranks` on it (0 for no job). `config` must outlive it.
 * An error starts with the key at fault. */
Platform *platform_new(const PlatformConfig *config, int n_ranks, int seed, GError **error);
void platform_free(Platform *platform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Platform, platform_free)

/* These three serve every kind of part but ranks. The caller frees a name. */
int platform_count(const Platform *platform, PartKind kind);
bool platform_find(const Platform *platform, PartKind kind, const char *name, Part *out, GError **error);
char *platform_name(const Platform *platform, Part part);

/* The node on which a rank first starts. */
int platform_node_of_rank(const Platform *platform, int rank);
int platform_ranks(const Platform *platform);

/* The most ranks on any node. */
int platform_slots(const Platform *platform);

/* The nodes that the job may use and can reach, but has left idle. Without a job, all that one could use. */
const int *platform_spare_nodes(const Platform *platform, int *count);

/* The adapters that a job uses on a node. */
int platform_node_hcas(const Platform *platform, int node);

/* Divides measured compute. */
double platform_node_speed(const Platform *platform, int node);

const PlatformConfig *platform_config(const Platform *platform);
const struct Topology *platform_topology(const Platform *platform);
const struct Tables *platform_tables(const Platform *platform);
double platform_link_latency_s(const Platform *platform);

/* NULL unless the platform is a generated tree. */
const struct TreeShape *platform_shape(const Platform *platform);
