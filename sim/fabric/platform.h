/* A cluster as a scenario describes it, and as it is built. */
#pragma once

#include "sim/base/param.h"
#include "sim/base/part.h"

typedef struct {
    char *file; /* a fabric to import in place of `tree` */
    char *tree;
    int ranks_per_node;
    int hcas_per_node;
} PlatformConfig;

extern const Param platform_params[];

typedef struct Platform Platform;

/* Builds and routes the platform, and places `n_ranks` on it (0 for no job). `config` must outlive it. */
Platform *platform_new(const PlatformConfig *config, int n_ranks, int seed, GError **error);
void platform_free(Platform *platform);

/* These three serve every kind of part but ranks. The caller frees a name. */
int platform_count(const Platform *platform, PartKind kind);
bool platform_find(const Platform *platform, PartKind kind, const char *name, Part *out, GError **error);
char *platform_name(const Platform *platform, Part part);

/* The node on which a rank first starts. */
int platform_node_of_rank(const Platform *platform, int rank);
int platform_node_hcas(const Platform *platform, int node);

/* Divides measured compute. */
double platform_node_speed(const Platform *platform, int node);
