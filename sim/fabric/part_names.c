#include "sim/fabric/part_names.h"

#include "sim/fabric/topology/topology.h"

static bool find_part(const void *platform, PartKind kind, const char *name, Part *out, GError **error)
{
    return platform_find(platform, kind, name, out, error);
}

static char *name_part(const void *platform, Part part)
{
    return platform_name(platform, part);
}

static int count_parts(const void *platform, PartKind kind)
{
    return platform_count(platform, kind);
}

static int holder_of(const void *platform, Part part, PartKind kind)
{
    const Topology *topology = platform_topology(platform);
    if (part.kind == kind)
        return part.index;
    switch (part.kind) {
    case PART_RANK:
        return holder_of(platform, (Part){PART_NODE, platform_node_of_rank(platform, part.index)}, kind);
    case PART_NODE: {
        const Node *node = &topology->nodes[part.index];
        return node->n_hcas ? topology->hcas[node->first_hca].leaf : -1;
    }
    case PART_HCA:
        return kind == PART_NODE ? topology->hcas[part.index].node : topology->hcas[part.index].leaf;
    case PART_LINK: {
        int first = topology->links[part.index].ends[0].vertex,
            second = topology->links[part.index].ends[1].vertex;
        if (first < 0)
            return holder_of(platform, (Part){PART_HCA, ~first}, kind);
        return kind == PART_NODE ? -1 : topology_is_above(topology, first, second) ? second : first;
    }
    default:
        return -1;
    }
}

PartNames platform_part_names(const Platform *platform)
{
    return (PartNames){platform, find_part, name_part, count_parts, platform_ranks(platform), holder_of};
}
