#include "sim/base/paths.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(network_faults, .init = scratch_enter, .fini = scratch_leave);

#define TREE "platform: {tree: '2;4,4;1,4;1,1'}\n"
#define TWO_RAILS "platform: {tree: '2;4,4;1,4;1,1', hcas_per_node: 2}\n"
#define RING "collectives: {allreduce: ring}\n"
#define TWO_SECONDS "library, 64, 200, 0, 10000"
#define ONE_LARGE "library, 65536, 1, 0, 0"
#define SHIFT "shift, 16384, 4, 0, 0"

/* Runs allreduce_loop on 16 ranks into the folder "run", and returns the verdict. */
static const char *run(const char *arguments, const char *sections, const char *faults)
{
    write_file("scenario.yaml",
               g_strdup_printf(
                   "program: [%s, %s]\nranks: 16\ncompute: declared\npayload: timing-only\n%sfaults: [%s]\n",
                   TEST_PROGRAM("allreduce_loop"), arguments, sections, faults));
    Ran ran = RUN_FAULTLINE("run", "scenario.yaml", "--out", "run");
    cr_assert_leq(ran.status, 1, "%s", ran.err);
    return summary_text("run", "verdict");
}

static double slowdown(const char *arguments, const char *sections, const char *faults)
{
    run(arguments, sections, faults);
    return summary_number("run", "slowdown");
}

static double delay_s(void)
{
    return summary_number("run", "time_s") - summary_number("run", "baseline_time_s");
}

static int count_events(const char *event)
{
    return count_rows(result_table("run", "recovery.csv"), "event", event);
}

/* The last value of a counter at the port of `device` on `link`. */
static double counter(const char *device, const char *link, const char *name)
{
    const CsvTable *ports = result_table("run", "ports.csv");
    double value = 0;
    for (int row = 0; row < ports->n_rows; row++)
        if (g_str_equal(csv_table_text(ports, row, "device"), device) &&
            g_str_equal(csv_table_text(ports, row, "link"), link))
            value = csv_table_number(ports, row, name);
    return value;
}

#define assert_near(value, wanted, margin)                                                              \
    do {                                                                                                \
        double found = (value);                                                                         \
        cr_log_info("%s is %g", #value, found);                                                         \
        cr_assert_float_eq(found, wanted, margin, "%s is %g, not %g", #value, found, (double)(wanted)); \
    } while (0)

#define UCX_TIMEOUT_S (4.096e-6 * (1 << 18))

Test(network_faults, a_long_outage_of_a_nodes_link_aborts_ucx_and_stalls_nccl)
{
    const char *outage = "{kind: link-down, link: 'node3:leaf0', at: 1s, for: 20s}";
    cr_assert_str_eq(run(TWO_SECONDS, TREE, outage), "aborted");
    assert_near(summary_number("run", "time_s"), 1 + 8 * UCX_TIMEOUT_S, 0.02);
    assert_contains(read_file("run/recovery.csv"), "retry exceeded (12)");
    cr_assert_str_eq(run(TWO_SECONDS, TREE "transport: {stack: nccl}\n", outage), "recovered");
    assert_near(delay_s(), 5 * 4 * UCX_TIMEOUT_S, 0.02);
    cr_assert_eq(counter("leaf0", "node3:leaf0", "LinkDownedCounter"), 1);
    cr_assert_gt(counter("leaf0", "node3:leaf0", "PortXmitDiscards"), 0);
}

Test(network_faults, a_dead_uplink_or_spine_costs_a_timeout_unless_the_switches_heal_themselves)
{
    cr_assert_str_eq(run(TWO_SECONDS, TREE, "{kind: switch-failure, switch: spine1, at: 1s}"), "recovered");
    assert_near(delay_s(), UCX_TIMEOUT_S, 0.01);
    cr_assert_geq(count_events("reroute"), 1);
    const char *cut = "{kind: link-down, link: 'leaf0:spine1', at: 1ms}";
    run(SHIFT, TREE, cut);
    assert_near(delay_s(), UCX_TIMEOUT_S, 0.01);
    const CsvTable *events = result_table("run", "recovery.csv");
    cr_assert_str_eq(csv_table_text(events, find_row(events, "event", "stall"), "target"), "leaf0:spine1");
    cr_assert_str_eq(run(SHIFT, "platform: {shield: true}\n", cut), "recovered");
    assert_near(delay_s(), 0.002, 0.002);
}

Test(network_faults, one_1x_link_slows_a_large_ring_four_times)
{
    const char *narrow = "{kind: link-degrade, link: 'node3:leaf0', width: 1x}";
    assert_near(slowdown(ONE_LARGE, TREE RING "transport: {stack: ideal}\n", narrow), 4, 0.02);
    assert_near(slowdown(ONE_LARGE, TREE RING "transport: {stack: nccl}\n", narrow), 4, 0.4);
    /* A host also spends time on additions, so there it is the time on the wire that grows fourfold. */
    run(ONE_LARGE, TREE RING, narrow);
    assert_near(delay_s() / (2 * 15.0 / 16 * (64 << 20) / 25e9), 3, 0.03);
    cr_assert_eq(counter("leaf0", "node3:leaf0", "rate_bytes_per_s"), 25e9 / 4);
    cr_assert_gt(counter("node2/hca0", "node2:leaf0", "PortXmitWait"), 0);
    cr_assert_eq(counter("node9/hca0", "node9:leaf2", "PortXmitWait"), 0);
    assert_near(counter("node9/hca0", "node9:leaf2", "PortXmitData"), 2 * 15.0 / 16 * (64 << 20) / 4, 1);
}

Test(network_faults, adaptive_routing_regains_most_of_what_a_dead_uplink_costs)
{
    const char *cut = "{kind: link-down, link: 'leaf0:spine1'}";
    const char *sections = "platform: {tree: '2;8,2;1,8;1,1', reroute_time: 0s, routing: %s}\n";
    double fixed = 1 / slowdown(SHIFT, g_strdup_printf(sections, "ftree"), cut);
    double adaptive = 1 / slowdown(SHIFT, g_strdup_printf(sections, "adaptive"), cut);
    assert_near(fixed, 0.5, 0.01);
    /* Seven uplinks of eight are left, so three quarters of the loss is all that can be regained. */
    assert_near((adaptive - fixed) / (1 - fixed), 0.68, 0.07);
}

Test(network_faults, each_flap_is_counted_and_stalls_the_job)
{
    cr_assert_str_eq(run(TWO_SECONDS, TREE,
                         "{kind: link-flap, link: 'node3:leaf0', at: 0.5s, down: 0.5s, up: 1s, for: 4s}"),
                     "recovered");
    cr_assert_eq(counter("node3/hca0", "node3:leaf0", "LinkDownedCounter"), 3);
    assert_near(delay_s(), 3 * UCX_TIMEOUT_S, 0.05);
}

Test(network_faults, bit_errors_cost_the_time_of_go_back_n)
{
    double chance = 1 - pow(1 - 1e-7, 8 * (4096 + 28));
    double window_packets = 1 + 25e9 * (2 * 4 * 130e-9 + 2e-6) / 4096;
    assert_near(
        slowdown("shift, 262144, 1, 0, 0", TREE, "{kind: bit-errors, link: 'leaf0:spine1', ber: 1e-7}"),
        1 + chance * window_packets, 0.015);
    assert_near(counter("spine1", "leaf0:spine1", "PortRcvErrors"), chance * 65536, 50);
    cr_assert_eq(counter("spine1", "leaf0:spine1", "SymbolErrorCounter"),
                 counter("spine1", "leaf0:spine1", "PortRcvErrors"));
    cr_assert_gt(counter("leaf2", "leaf2:spine1", "PortRcvRemotePhysicalErrors"), 0);
}

Test(network_faults, a_lost_last_packet_costs_a_timeout_and_leaves_the_sum_right)
{
    cr_assert_str_eq(run("library, 1, 100, 0, 0", TREE, "{kind: packet-loss, node: node3, rate: 0.01}"),
                     "recovered");
    assert_near(delay_s() / UCX_TIMEOUT_S, count_events("stall"), 0.01);
    assert_contains(program_output("run", 3), "sum=120 ");
    cr_assert_str_eq(run("library, 1, 100, 0, 0", TREE, "{kind: packet-loss, node: node3, rate: 1}"),
                     "aborted");
}

Test(network_faults, a_spike_and_jitter_delay_each_message)
{
    run("shift, 1, 100, 0, 0", TREE, "{kind: latency-spike, add: 1ms}");
    assert_near(delay_s(), 0.1, 1e-6);
    run("shift, 1, 400, 0, 0", TREE, "{kind: latency-jitter, link: 'node3:leaf0', mean: 1ms}");
    /* Two ranks that swap messages under exponential delays advance by 5/4 of the mean a round. */
    assert_near(delay_s(), 0.5, 0.06);
}

Test(network_faults, two_rails_halve_a_large_transfer_and_one_can_stand_in_for_the_other)
{
    run(SHIFT, TREE, "");
    double one_rail_s = summary_number("run", "time_s");
    const char *failure = "{kind: hca-failure, hca: node3/hca1, at: 1ms}";
    cr_assert_str_eq(run(SHIFT, TWO_RAILS, failure), "aborted");
    assert_near(one_rail_s / summary_number("run", "baseline_time_s"), 2, 0.02);
    cr_assert_str_eq(run(SHIFT, TWO_RAILS "transport: {rail_failover: true}\n", failure), "recovered");
    assert_near(delay_s(), 8 * UCX_TIMEOUT_S, 0.01);
    cr_assert_eq(count_events("failover"), 1);
}

Test(network_faults, what_the_subnet_manager_cannot_repair_aborts_the_job)
{
    cr_assert_str_eq(run(TWO_SECONDS, TREE, "{kind: partition, switch: leaf1, at: 1s}"), "aborted");
    cr_assert_eq(count_events("reroute"), 0);
    cr_assert_str_eq(run(TWO_SECONDS, TREE, "{kind: black-hole, switch: spine1, at: 1s}"), "aborted");
    cr_assert_eq(count_events("sweep"), 0);
    cr_assert_gt(counter("spine1", "leaf0:spine1", "PortRcvSwitchRelayErrors"), 0);
    cr_assert_str_eq(run(TWO_SECONDS, TREE, "{kind: sm-loss}"), "not-injected");
    cr_assert_str_eq(
        run(TWO_SECONDS, TREE, "{kind: sm-loss}, {kind: link-down, link: 'leaf0:spine1', at: 1s}"),
        "aborted");
}

static double end_s(int rank)
{
    return g_ascii_strtod(strstr(program_output("run", rank), "end_s=") + strlen("end_s="), NULL);
}

Test(network_faults, another_tenant_takes_its_fair_share)
{
    assert_near(slowdown(SHIFT, TREE, "{kind: congestion, link: 'leaf0:spine1', flows: 3}"), 4, 0.03);
    assert_near(slowdown(SHIFT, TREE, "{kind: congestion, switch: spine1, flows: 1, load: 0.2}"), 1.25, 0.01);
    assert_near(slowdown(SHIFT, TREE, "{kind: congestion, node: node3, flows: 7}"), 8, 0.1);
    cr_assert_gt(slowdown(SHIFT, TREE, "{kind: congestion, flows: 1}"), 1.5);
}

/* With one spine, rank 9's messages to rank 1 share their way down with rank 8's to rank 0. */
Test(network_faults, a_slow_receiver_stalls_flows_that_are_not_its_own)
{
    const char *thin = "platform: {tree: '2;4,4;1,1;1,1'}\n";
    run(SHIFT, thin, "{kind: link-degrade, node: node0, share: 0.05}");
    double healthy_s = summary_number("run", "baseline_time_s");
    cr_assert_lt(end_s(1), healthy_s);
    run(SHIFT, thin, "{kind: slow-receiver, node: node0, share: 0.05}");
    assert_near(end_s(1) / healthy_s, 5, 0.1);
    assert_near(end_s(5) / healthy_s, 1, 0.01);
    cr_assert_gt(counter("leaf0", "node0:leaf0", "PortXmitWait"), 0);
}

Test(network_faults, sharp_streams_at_the_links_rate_and_fails_with_its_tree)
{
    const char *sharp = TREE "collectives: {allreduce: sharp}\n";
    run("library, 1, 1, 0, 0", sharp, "");
    assert_contains(program_output("run", 7), "sum=120 ");
    cr_assert_str_eq(run(ONE_LARGE, sharp, "{kind: link-down, link: 'leaf0:spine1'}"), "not-injected");
    assert_near(summary_number("run", "time_s") / ((64 << 20) / 25e9), 1, 0.01);
    const char *cut = "{kind: link-down, link: 'leaf0:spine0', at: 1s}";
    cr_assert_str_eq(run(TWO_SECONDS, sharp, cut), "aborted");
    cr_assert_str_eq(
        run(TWO_SECONDS, "platform: {sharp_rebuild: true}\ncollectives: {allreduce: sharp}\n", cut),
        "recovered");
}

Test(network_faults, a_restart_finds_the_fabric_and_its_counters_as_they_were_left)
{
    run(TWO_SECONDS, TREE "recovery: {policy: restart, restart_delay: 5s}\n",
        "{kind: link-down, link: 'leaf0:spine1', at: 0.1s}, {kind: rank-crash, rank: 9, at: 2s}");
    cr_assert_eq(summary_number("run", "attempts"), 2);
    cr_assert_eq(count_events("stall"), 1);
    cr_assert_eq(counter("leaf0", "leaf0:spine1", "LinkDownedCounter"), 1);
    double both_attempts = counter("node0/hca0", "node0:leaf0", "PortXmitData");
    run(TWO_SECONDS, TREE, "");
    assert_near(both_attempts / counter("node0/hca0", "node0:leaf0", "PortXmitData"), 1.45, 0.05);
}

Test(network_faults, every_example_strikes_its_job)
{
    GStrv names = paths_list(SOURCE_DIR "/fault-models/network", ".yaml");
    cr_assert_geq(g_strv_length(names), 14);
    for (char **name = names; *name; name++) {
        Ran ran = RUN_FAULTLINE("run", g_strdup_printf(SOURCE_DIR "/fault-models/network/%s.yaml", *name),
                                "--out", "run");
        cr_assert_leq(ran.status, 1, "%s: %s", *name, ran.err);
        const CsvTable *faults = result_table("run", "faults.csv");
        cr_expect_gt(csv_table_number(faults, find_row(faults, "kind", *name), "hits"), 0, "%s", *name);
    }
}
