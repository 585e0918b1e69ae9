#include "sim/transport/rails.h"

void rail_failover_clear(RailFailover *failover)
{
    g_clear_pointer(&failover->given_up, g_hash_table_unref);
}

static void *key_of(const RailFailover *failover, Endpoint endpoint)
{
    return GINT_TO_POINTER(fabric_hca(failover->fabric, endpoint) + 1);
}

static Endpoint next_working(const RailFailover *failover, Endpoint endpoint)
{
    for (int i = fabric_node_rails(failover->fabric, endpoint.node); i > 0; i--) {
        endpoint.rail++;
        if (fabric_rail_is_up(failover->fabric, endpoint))
            break;
    }
    return endpoint;
}

bool rail_failover_give_up(RailFailover *failover, Endpoint endpoint, double now_s)
{
    Fabric *fabric = failover->fabric;
    Endpoint stand_in = next_working(failover, endpoint);
    if (fabric_rail_is_up(fabric, endpoint) || !fabric_rail_is_up(fabric, stand_in))
        return false;
    if (!failover->given_up)
        failover->given_up = g_hash_table_new(NULL, NULL);
    if (g_hash_table_add(failover->given_up, key_of(failover, endpoint))) {
        g_autofree char *lost = fabric_hca_name(fabric, endpoint);
        g_autofree char *taken = fabric_hca_name(fabric, stand_in);
        record_event(failover->recorder, now_s, "failover", lost, "its connections move to %s", taken);
    }
    return true;
}

Endpoint rail_failover_redirect(RailFailover *failover, Endpoint endpoint)
{
    void *key = key_of(failover, endpoint);
    if (!g_hash_table_contains(failover->given_up, key))
        return endpoint;
    if (!fabric_rail_is_up(failover->fabric, endpoint))
        return next_working(failover, endpoint);
    g_hash_table_remove(failover->given_up, key);
    return endpoint;
}
