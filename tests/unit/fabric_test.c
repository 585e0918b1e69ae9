#include "tests/support/support.h"
#include "tests/unit/fabric_rig.h"

#include <criterion/criterion.h>

#define TREE "tree=2;4,4;1,4;1,1"
#define OVER_SPINE1 "node0:leaf0 leaf0:spine1 leaf1:spine1 node5:leaf1"
#define LOST_AT_SPINE1 "node0:leaf0 leaf0:spine1 lost"

static const Impairment down = {.down = true};

static char *route_at(Rig *rig, double time_s)
{
    events_run_until(rig->events, time_s);
    return rig_route(rig, 0, 5, 0);
}

static bool is_rerouted_at(Rig *rig, double time_s)
{
    const char *route = route_at(rig, time_s);
    return g_str_has_suffix(route, "node5:leaf1") && !strstr(route, "spine1");
}

Test(fabric, a_dead_uplink_loses_packets_until_the_sweep_and_is_used_again_once_back)
{
    Rig *rig = rig_new(TREE, 16);
    Cause cause = {0};
    cr_assert_str_eq(route_at(rig, 2), OVER_SPINE1);
    rig_impair(rig, &cause, PART_LINK, "leaf0:spine1", down);
    cr_assert_str_eq(route_at(rig, 2.1), LOST_AT_SPINE1);
    cr_assert(is_rerouted_at(rig, 2.11));
    cr_assert_str_eq(rig_route(rig, 0, 6, 0), "node0:leaf0 leaf0:spine2 leaf1:spine2 node6:leaf1");
    assert_contains(rig->log->str, "2.103 reroute leaf0:spine1");
    rig_mend(rig, &cause);
    cr_assert(is_rerouted_at(rig, 2.3));
    cr_assert_str_eq(route_at(rig, 2.32), OVER_SPINE1);
    cr_assert_not(fabric_is_impaired(rig->fabric));
    cr_assert_eq(cause.hits, 3);
}

Test(fabric, a_link_that_the_job_does_not_use_is_no_reroute)
{
    Rig *rig = rig_new(TREE, 16);
    Cause cause = {0};
    rig_impair(rig, &cause, PART_LINK, "leaf3:spine3", down);
    cr_assert_str_eq(route_at(rig, 1), OVER_SPINE1);
    cr_assert_str_eq(rig->log->str, "0.103 sweep subnet-manager\n");
    cr_assert_eq(cause.hits, 0);
}

Test(fabric, overlapping_faults_combine)
{
    Rig *rig = rig_new(TREE, 16);
    Cause causes[4] = {0};
    rig_impair(rig, &causes[0], PART_SWITCH, "spine1", (Impairment){.add_latency_s = 1});
    rig_impair(rig, &causes[1], PART_FABRIC, "", (Impairment){.add_latency_s = 2});
    Path path;
    cr_assert(fabric_route(rig->fabric, (Endpoint){0}, (Endpoint){5}, &path));
    cr_assert_float_eq(fabric_latency_s(rig->fabric, &path), 3 + 4 * 130e-9, 1e-12);
    rig_impair(rig, &causes[2], PART_NODE, "node0", down);
    rig_impair(rig, &causes[3], PART_LINK, "node0:leaf0", down);
    rig_mend(rig, &causes[2]);
    cr_assert_str_eq(route_at(rig, 5), "node0:leaf0 lost");
    rig_mend(rig, &causes[3]);
    cr_assert_str_eq(route_at(rig, 6), OVER_SPINE1);
}

Test(fabric, nothing_is_repaired_until_the_standby_takes_over)
{
    Rig *rig = rig_new(TREE, 16);
    Cause causes[2] = {0};
    rig_impair(rig, &causes[0], PART_FABRIC, "", (Impairment){.stops_manager = true});
    cr_assert_str_eq(route_at(rig, 1), OVER_SPINE1);
    rig_impair(rig, &causes[1], PART_LINK, "leaf0:spine1", down);
    cr_assert_str_eq(route_at(rig, 54.9), LOST_AT_SPINE1);
    cr_assert(is_rerouted_at(rig, 55.2));
    cr_assert_eq(causes[0].hits, 1);
}

Test(fabric, without_traps_the_periodic_sweep_finds_a_dead_link_but_shield_is_faster)
{
    Cause cause = {0};
    Rig *slow = rig_new(TREE " sm_traps=false", 16);
    rig_impair(slow, &cause, PART_LINK, "leaf0:spine1", down);
    cr_assert_str_eq(route_at(slow, 10), LOST_AT_SPINE1);
    cr_assert(is_rerouted_at(slow, 10.2));
    Rig *healing = rig_new(TREE " sm_traps=false shield=true", 16);
    rig_impair(healing, &cause, PART_LINK, "leaf0:spine1", down);
    cr_assert(is_rerouted_at(healing, 0.001));
}

Test(fabric, a_large_fabric_writes_few_rows_of_counters_but_every_error)
{
    Rig *rig = rig_new("", 16384);
    Flow *flows = g_new0(Flow, 16384);
    for (int node = 0; node < 16384; node++) {
        flows[node] = (Flow){1e18, 1e9};
        fabric_route(rig->fabric, (Endpoint){node}, (Endpoint){(node + 8192) % 16384}, &flows[node].path);
        fabric_start_flow(rig->fabric, &flows[node]);
    }
    Cause cause = {0};
    rig_impair(rig, &cause, PART_SWITCH, "core0", (Impairment){.lanes = 1});
    fabric_record_ports(rig->fabric);
    cr_assert_eq(rig->n_rows, 2 * 16);
    events_run_until(rig->events, 60);
    cr_assert(rig->n_rows > 10 * 4096 && rig->n_rows < 25 * 4096, "%d", rig->n_rows);
}

Test(fabric, each_side_of_a_partition_works_within_itself)
{
    Rig *rig = rig_new(TREE, 16);
    Cause cause = {0};
    rig_impair(rig, &cause, PART_FABRIC, "", (Impairment){.down = true, .border_only = true});
    events_run_until(rig->events, 1);
    for (int from = 0; from < 16; from++)
        for (int to = 0; to < 16; to++)
            cr_assert_eq(g_str_has_suffix(rig_route(rig, from, to, 0), "lost"), from / 8 != to / 8);
}
