#include "sim/engine/carry.h"

#include "sim/base/error.h"
#include "sim/mpi/core/world.h"

#include <math.h>

Carry *carry_load(const char *path, int n_ranks, GError **error)
{
    g_autofree Carry *carry = g_new(Carry, 1);
    *carry = (Carry){-INFINITY, -INFINITY, {world.platform, world.recovery->spares, n_ranks}};
    json_t *nodes = NULL;
    json_error_t flaw;
    carry->saved = path ? json_load_file(path, 0, &flaw) : NULL;
    if (path &&
        (!carry->saved || json_unpack_ex(carry->saved, &flaw, 0, "{s:F s:F s:o}", "started_s",
                                         &carry->started_s, "ended_s", &carry->ended_s, "nodes", &nodes))) {
        error_simulator(error, "%s: %s", path, flaw.text);
        return NULL;
    }
    carry->allocation.nodes = g_new(int, n_ranks);
    for (int i = 0; i < n_ranks; i++)
        carry->allocation.nodes[i] = nodes ? (int)json_integer_value(json_array_get(nodes, i))
                                           : platform_node_of_rank(world.platform, i);
    return g_steal_pointer(&carry);
}

void carry_start(Carry *carry)
{
    carry->started_s = world_now_s();
    if (carry->saved)
        fabric_restore_counters(world.fabric, json_object_get(carry->saved, "counters"));
}

/* Takes `saved`, and adds the rest to it. */
static char *dump(json_t *saved, const Allocation *allocation, double started_s, double ended_s)
{
    json_t *nodes = json_array();
    for (int i = 0; i < allocation->n_ranks; i++)
        json_array_append_new(nodes, json_integer(allocation->nodes[i]));
    json_object_update_new(
        saved, json_pack("{s:f s:f s:o}", "started_s", started_s, "ended_s", ended_s, "nodes", nodes));
    char *text = json_dumps(saved, JSON_COMPACT);
    json_decref(saved);
    return text;
}

void carry_record(const Carry *carry, json_t *more)
{
    json_object_set_new(more, "counters", fabric_save_counters(world.fabric));
    g_autofree char *text = dump(more, &carry->allocation, carry->started_s, world_now_s());
    record(world.recorder, (Record){RECORD_CARRY, .time_s = world_now_s(), .text = text});
}

char *carry_for_allocation(const Allocation *allocation)
{
    return dump(json_object(), allocation, 0, 0);
}
