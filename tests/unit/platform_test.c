#include "sim/fabric/routing/router.h"
#include "tests/support/support.h"
#include "tests/unit/fabric_rig.h"

#include <criterion/criterion.h>

TestSuite(platform, .init = scratch_enter, .fini = scratch_leave);

static char *counts_of(const char *settings, int n_ranks)
{
    const Platform *platform = rig_new(settings, n_ranks)->platform;
    return g_strdup_printf("%d %d %d %d", platform_count(platform, PART_NODE),
                           platform_count(platform, PART_HCA), platform_count(platform, PART_SWITCH),
                           platform_count(platform, PART_LINK));
}

Test(platform, trees_have_the_parts_that_their_shape_gives)
{
    cr_assert_str_eq(counts_of("tree=1;5;1;1", 0), "5 5 1 5");
    cr_assert_str_eq(counts_of("tree=2;4,4;1,2;1,2", 0), "16 16 6 32");
    cr_assert_str_eq(counts_of("tree=3;4,4,8;1,4,4;1,1,1", 0), "128 128 80 384");
    cr_assert_str_eq(counts_of("tree=2;4,2;1,4;1,1 hcas_per_node=2", 0), "8 16 8 32");
    cr_assert_str_eq(counts_of("tree=2;4,2;1,4;1,1 hcas_per_node=2 rails=shared", 0), "8 16 6 24");
    cr_assert_str_eq(counts_of("", 16), "16 16 8 32");
}

Test(platform, every_shift_is_free_of_contention_on_the_default_tree)
{
    const int sizes[] = {2, 16, 64, 4096};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const Tables *tables = platform_tables(rig_new("", sizes[i])->platform);
        for (int shift = 1; shift < sizes[i]; shift = 2 * shift + 1) {
            g_autofree int *users = g_new0(int, 2 * tables->topology->n_links);
            int most = 0;
            for (int from = 0; from < sizes[i]; from++) {
                Path path;
                tables_trace(tables, from, (from + shift) % sizes[i], &path);
                for (int hop = 0; hop < path.length; hop++) {
                    users[path.channels[hop]]++;
                    most = MAX(most, users[path.channels[hop]]);
                }
            }
            cr_assert_eq(most, 1, "%d nodes, shift %d", sizes[i], shift);
        }
    }
}

Test(platform, tables_kept_by_level_equal_those_worked_out_from_the_cabling)
{
    const char *const trees[] = {"tree=1;3;1;1", "tree=2;5,3;1,2;1,3", "tree=3;3,2,3;1,2,3;1,2,2",
                                 "tree=3;2,2,2;1,2,4;1,1,1 hcas_per_node=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
        const Tables *by_level = platform_tables(rig_new(trees[i], 0)->platform);
        const Topology *topology = by_level->topology;
        const Tables *by_switch = tables_new(topology, NULL, ROUTING_FTREE, NULL);
        int n_different = 0;
        for (int index = 0; index < topology->n_switches; index++)
            for (int hca = 0; hca < topology->n_hcas; hca++)
                n_different += tables_port(by_level, index, hca) != tables_port(by_switch, index, hca);
        cr_assert_eq(n_different, 0, "%s", trees[i]);
    }
}

Test(platform, a_rail_stays_on_its_own_leaves)
{
    Rig *rig = rig_new("tree=2;4,2;1,4;1,1 hcas_per_node=2", 0);
    cr_assert_str_eq(rig_route(rig, 0, 3, 1), "node0:leaf1 node3:leaf1");
    cr_assert_str_eq(rig_route(rig, 0, 6, 1), "node0:leaf1 leaf1:spine2 leaf3:spine2 node6:leaf3");
}

Test(platform, every_name_finds_its_part)
{
    Rig *rig = rig_new("tree=3;2,2,2;1,2,2;1,2,1 hcas_per_node=2 rails=shared", 0);
    for (PartKind kind = PART_LINK; kind <= PART_HCA; kind++)
        for (int i = 0; i < platform_count(rig->platform, kind); i++)
            cr_assert_eq(rig_find(rig, kind, platform_name(rig->platform, (Part){kind, i})).index, i);
    cr_assert_eq(rig_find(rig, PART_LINK, "spine1:leaf0#2").index,
                 rig_find(rig, PART_LINK, "leaf0[8]").index);
    GError *error = NULL;
    cr_assert_not(platform_find(rig->platform, PART_LINK, "leaf0:spien1", &(Part){0}, &error));
    assert_contains(error->message, "did you mean 'leaf0:spine1'");
}

static char *nodes_of(const char *settings, int n_ranks)
{
    const Platform *platform = rig_new(settings, n_ranks)->platform;
    GString *text = g_string_new("");
    for (int rank = 0; rank < n_ranks; rank++)
        g_string_append_printf(text, "%d ", platform_node_of_rank(platform, rank));
    return g_strchomp(text->str);
}

Test(platform, ranks_are_placed_as_asked)
{
    cr_assert_str_eq(nodes_of("ranks_per_node=2", 5), "0 0 1 1 2");
    cr_assert_str_eq(nodes_of("ranks_per_node=2 placement=cyclic", 5), "0 1 2 0 1");
    cr_assert_str_eq(nodes_of("tree=1;16;1;1 nodes=node[9-10,3]", 3), "9 10 3");
    cr_assert_str_neq(nodes_of("placement=random", 16), nodes_of("", 16));
    cr_assert_str_eq(nodes_of("placement=random", 16), nodes_of("placement=random", 16));
    write_file("hosts",
               "\xef\xbb\xbf# mine\r\nnode7 slots=2\r\nnode1:1\r\n\r\nnode4\r\nnode5 # last\r\nnode4\r\n");
    cr_assert_str_eq(nodes_of("tree=1;8;1;1 ranks_per_node=2 hostfile=hosts", 7), "7 7 1 4 5 5 4");
}

Test(platform, groups_of_nodes_have_their_own_speed)
{
    const Platform *platform = rig_new("node_speed=2 node_speeds=node[1-2]=0.5", 4)->platform;
    cr_assert_eq(platform_node_speed(platform, 0), 2);
    cr_assert_eq(platform_node_speed(platform, 2), 0.5);
}

Test(platform, mistakes_are_refused_with_their_key)
{
    assert_contains(rig_refusal("tree=2;4,4;1,4", 4), "tree: tree '2;4,4;1,4' is not LEVELS;");
    assert_contains(rig_refusal("tree=3;9999,9999,9999;1,9,9;1,1,1", 4), "the limit is");
    assert_contains(rig_refusal("tree=1;4;1;1", 5), "5 ranks do not fit");
    assert_contains(rig_refusal("nodes=node[3-1]", 2), "nodes: 'node[3-1]' is not a list");
    assert_contains(rig_refusal("link_rates=node0:leaf0=3x", 2), "link_rates: '3x' is not");
    write_file("hosts", "node0\nnode99\n");
    assert_contains(rig_refusal("hostfile=hosts", 2), "hosts:2: unknown node 'node99'");
}
