#include "sim/fabric/running/subnet_manager.h"

#include "sim/fabric/topology/names.h"

#include <math.h>

/* Assumed: they give a few seconds on the largest fabrics, for which up to 10-20 s are reported. */
#define SWEEP_BASE_S 0.1
#define SWEEP_PER_SWITCH_S 0.4e-3

static void set_timer(Fabric *fabric, Timer *timer, void (*fire)(Timer *timer), double time_s)
{
    timer->fire = fire;
    timer->upsets = true;
    events_set(fabric->events, timer, time_s);
}

void manager_tell_reroute(Fabric *fabric, int link)
{
    if (fabric->links[link].reroute_told)
        return;
    fabric->links[link].reroute_told = true;
    g_autofree char *name = topology_name(fabric->topology, (Part){PART_LINK, link});
    record_event(fabric->recorder, fabric->events->now_s, "reroute", name,
                 "the job's traffic now avoids this link");
}

/* Whether the two ends of an unusable link between switches are still joined. */
static bool has_a_way_around(Fabric *fabric, int link)
{
    const LinkEnd *ends = fabric->topology->links[link].ends;
    for (int end = 0; end < 2 && ends[0].vertex >= 0; end++) {
        const Port *ports = topology_ports(fabric->topology, ends[end].vertex);
        bool has_another = false;
        for (int i = 0; i < fabric->topology->switches[ends[end].vertex].n_ports; i++)
            has_another |= ports[i].peer >= 0 && fabric->links[ports[i].channel / 2].phase == LINK_ACTIVE;
        if (!has_another && fabric->topology->switches[ends[end].vertex].n_hcas)
            return false;
    }
    return ends[0].vertex >= 0;
}

void manager_route_around(Fabric *fabric, int link)
{
    router_set_usable(fabric->router, link, false);
    if (fabric->links[link].lost_traffic && has_a_way_around(fabric, link))
        manager_tell_reroute(fabric, link);
}

static void plan_sweep(Fabric *fabric, bool at_once);

static void end_sweep(Timer *timer)
{
    Fabric *fabric = OWNER_OF(timer, Fabric, manager.sweep);
    SubnetManager *manager = &fabric->manager;
    tenants_disturb_all(fabric->flows);
    int n_activated = 0;
    for (guint i = 0; i < manager->sweeping->len; i++) {
        int link = g_array_index(manager->sweeping, int, i);
        LinkState *state = &fabric->links[link];
        if (state->phase == LINK_INIT && state->trained_s <= manager->sweep_started_s) {
            state->phase = LINK_ACTIVE;
            fabric->n_inactive--;
            router_set_usable(fabric->router, link, true);
            n_activated++;
        } else if (state->phase != LINK_ACTIVE) {
            manager_route_around(fabric, link);
        }
    }
    g_array_set_size(manager->sweeping, 0);
    record_event(fabric->recorder, fabric->events->now_s, "sweep", "subnet-manager",
                 "new tables are in place; links activated: %d; links out of use: %d", n_activated,
                 fabric->router->n_unusable);
    plan_sweep(fabric, fabric->config->sm_traps);
}

static void begin_sweep(Timer *timer)
{
    Fabric *fabric = OWNER_OF(timer, Fabric, manager.sweep);
    SubnetManager *manager = &fabric->manager;
    for (guint i = 0; i < manager->trapped->len; i++)
        fabric->links[g_array_index(manager->trapped, int, i)].trapped = false;
    g_array_append_vals(manager->sweeping, manager->trapped->data, manager->trapped->len);
    g_array_set_size(manager->trapped, 0);
    manager->sweep_started_s = fabric->events->now_s;
    double length_s = fabric->config->reroute_s;
    if (isnan(length_s))
        length_s = SWEEP_BASE_S + SWEEP_PER_SWITCH_S * fabric->topology->n_switches;
    set_timer(fabric, timer, end_sweep, manager->sweep_started_s + length_s);
}

static void plan_sweep(Fabric *fabric, bool at_once)
{
    SubnetManager *manager = &fabric->manager;
    if (manager->absent || timer_is_set(&manager->sweep) ||
        manager->trapped->len + manager->sweeping->len == 0)
        return;
    double now_s = fabric->events->now_s;
    double interval_s = fabric->config->sm_sweep_s;
    set_timer(fabric, &manager->sweep, begin_sweep,
              at_once ? now_s : (floor(now_s / interval_s) + 1) * interval_s);
}

void manager_trap(Fabric *fabric, int link)
{
    if (!fabric->links[link].trapped)
        g_array_append_val(fabric->manager.trapped, link);
    fabric->links[link].trapped = true;
    plan_sweep(fabric, fabric->config->sm_traps);
}

static void take_charge(Fabric *fabric)
{
    events_cancel(fabric->events, &fabric->manager.failover);
    fabric->manager.absent = false;
    plan_sweep(fabric, true);
}

static void fail_over(Timer *timer)
{
    Fabric *fabric = OWNER_OF(timer, Fabric, manager.failover);
    record_event(fabric->recorder, fabric->events->now_s, "sm-failover", "subnet-manager",
                 "the standby takes over");
    take_charge(fabric);
}

static bool one_manager_is_left(const Fabric *fabric)
{
    return g_slist_length(fabric->manager.losses) <= (fabric->config->sm_standby ? 1 : 0);
}

void manager_stop(Fabric *fabric, Cause *cause)
{
    SubnetManager *manager = &fabric->manager;
    manager->losses = g_slist_prepend(manager->losses, cause);
    manager->absent = true;
    events_cancel(fabric->events, &manager->sweep);
    events_cancel(fabric->events, &manager->failover);
    if (one_manager_is_left(fabric))
        set_timer(fabric, &manager->failover, fail_over,
                  fabric->events->now_s + fabric->config->sm_failover_s);
}

void manager_release(Fabric *fabric, Cause *cause)
{
    fabric->manager.losses = g_slist_remove(fabric->manager.losses, cause);
    take_charge(fabric);
}

void manager_init(Fabric *fabric)
{
    fabric->manager = (SubnetManager){.trapped = g_array_new(false, false, sizeof(int)),
                                      .sweeping = g_array_new(false, false, sizeof(int)),
                                      .sweep.background = true,
                                      .failover.background = true};
}

void manager_clear(Fabric *fabric)
{
    events_cancel(fabric->events, &fabric->manager.sweep);
    events_cancel(fabric->events, &fabric->manager.failover);
    g_array_unref(fabric->manager.trapped);
    g_array_unref(fabric->manager.sweeping);
    g_slist_free(fabric->manager.losses);
}
