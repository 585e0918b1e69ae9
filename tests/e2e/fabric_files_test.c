#include "tests/support/support.h"

#include <criterion/criterion.h>

TestSuite(fabric_files, .init = scratch_enter, .fini = scratch_leave);

#define REAL SOURCE_DIR "/../shared/data/fabrics/"

static void need_real_fabrics(void)
{
    if (!g_file_test(REAL, G_FILE_TEST_IS_DIR))
        cr_skip_test("the real fabrics are not here");
}

/* Nodes, adapters, switches and links. */
static char *counts_of(const char *platform)
{
    Ran ran = RUN_FAULTLINE("platform", "show", platform, "--json");
    assert_status(ran, 0);
    int n[4];
    cr_assert_eq(json_unpack(json_loads(ran.out, 0, NULL), "{si si si si}", "nodes", &n[0], "hcas", &n[1],
                             "switches", &n[2], "links", &n[3]),
                 0);
    return g_strdup_printf("%d %d %d %d", n[0], n[1], n[2], n[3]);
}

static char *refusal_of(const char *text)
{
    write_file("fabric.txt", text);
    Ran ran = RUN_FAULTLINE("platform", "show", "fabric.txt");
    assert_status(ran, 2);
    return ran.err;
}

static char *replaced(const char *text, const char *old, const char *new)
{
    GString *changed = g_string_new(text);
    cr_assert_gt(g_string_replace(changed, old, new, 0), 0, "%s", old);
    return changed->str;
}

Test(fabric_files, every_real_fabric_has_its_counts_and_runs_an_allreduce)
{
    need_real_fabrics();
    const struct {
        const char *name, *counts, *n_ranks;
    } fabrics[] = {
        {"selene-compute-hdr.ibnetdiscover.gz", "469 3675 666 12186", "64"},
        {"dgx-ndr.ibnetdiscover", "191 542 40 1074", "64"},
        {"lab-mixed-2switch.ibnetdiscover", "5 12 2 15", "5"},
        {"sx6036-qdr-fdr10.ibnetdiscover", "144 144 8 192", "64"},
        {"avakas.ibnetdiscover-p", "281 281 25 569", "64"},
        {"plafrim.ibnetdiscover-p", "125 125 9 201", "125"},
        {"leonardo.scontrol-topology", "5024 5024 418 15072", "64"},
        {"tiny/ibtopotool-1.ibnetdiscover", "4 4 2 7", "4"},
        {"tiny/ibtopotool-2.ibnetdiscover", "2 2 1 2", "2"},
        {"tiny/ibtopotool-3.ibnetdiscover", "5 6 2 10", "5"},
        {"tiny/ibtopotool-4.ibnetdiscover", "1 1 1 1", "1"},
        {"tiny/ports-report.ibnetdiscover-p", "3 3 4 4", "2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fabrics); i++) {
        const char *path = g_strconcat(REAL, fabrics[i].name, NULL);
        cr_assert_str_eq(counts_of(path), fabrics[i].counts, "%s", path);
        assert_status(RUN_FAULTLINE("run", "-n", fabrics[i].n_ranks, "--platform", path, "--set",
                                    "compute=declared", "--out", "run", "--", TEST_PROGRAM("allreduce_loop"),
                                    "library", "64", "1", "0", "0"),
                      0);
        long n = strtol(fabrics[i].n_ranks, NULL, 10);
        assert_contains(program_output("run", 0), g_strdup_printf("sum=%ld ", n * (n - 1) / 2));
    }
    Ran ran = RUN_FAULTLINE("run", "-n", "3", "--platform", REAL "tiny/ports-report.ibnetdiscover-p", "--",
                            "train-mlp");
    assert_status(ran, 2);
    assert_contains(
        ran.err, "cannot reach each other: no route of at most 12 links joins o0001/HCA-1 and p0001/HCA-1");
}

/* "SWITCH\nHOST DEVICE" to the port, read without our reader. */
static GHashTable *ibroute_ports(const char *path)
{
    GHashTable *ports = g_hash_table_new(g_str_hash, g_str_equal);
    const char *name = NULL;
    for (char **line = g_strsplit(read_file(path), "\n", -1); *line; line++) {
        if (g_str_has_prefix(*line, "Unicast")) {
            name = strchr(*line, '(') + 1;
            *strrchr(*line, ')') = '\0';
        } else if (strstr(*line, "Channel Adapter")) {
            *strrchr(*line, '\'') = '\0';
            g_hash_table_insert(ports, g_strconcat(name, "\n", strchr(*line, '\'') + 1, NULL),
                                GINT_TO_POINTER(strtol(*line + strlen("0x0000"), NULL, 10)));
        }
    }
    return ports;
}

Test(fabric_files, paths_equal_the_imported_tables)
{
    need_real_fabrics();
    const char *const clusters[][2] = {
        {"plafrim", "devel03"}, {"plafrim", "fourmi021"}, {"avakas", "node062"}};
    for (size_t i = 0; i < G_N_ELEMENTS(clusters); i++) {
        const char *tables = g_strconcat(REAL, clusters[i][0], ".ibroute", NULL);
        Ran ran =
            RUN_FAULTLINE("platform", "routes", g_strconcat(REAL, clusters[i][0], ".ibnetdiscover-p", NULL),
                          clusters[i][1], "--json", "--set", g_strconcat("platform.tables=", tables, NULL));
        assert_status(ran, 0);
        GHashTable *ports = ibroute_ports(tables);
        json_t *routes = json_loads(ran.out, 0, NULL);
        cr_assert_gt(json_array_size(routes), 100);
        for (size_t j = 0; j < json_array_size(routes); j++) {
            json_t *route = json_array_get(routes, j);
            cr_assert(json_is_true(json_object_get(route, "arrives")));
            const char *to = replaced(json_string_value(json_object_get(route, "to")), "/", " ");
            for (size_t hop = 0; hop < json_array_size(json_object_get(route, "ports")); hop++) {
                const char *name = json_string_value(json_array_get(json_object_get(route, "switches"), hop));
                cr_assert_eq(GPOINTER_TO_INT(g_hash_table_lookup(ports, g_strconcat(name, "\n", to, NULL))),
                             json_integer_value(json_array_get(json_object_get(route, "ports"), hop)));
            }
        }
    }
    char *cut = read_file(REAL "plafrim.ibroute");
    *g_strrstr(cut, "0x0080") = '\0';
    write_file("cut.ibroute", cut);
    assert_contains(RUN_FAULTLINE("platform", "show", REAL "plafrim.ibnetdiscover-p", "--set",
                                  "platform.tables=cut.ibroute")
                        .err,
                    "stops short");
}

static const char records[] =
    "Switch\t8 \"S-00000000000000a1\"\t\t# \"MF0;top:MQM8700/U1\" enhanced port 0 lid 1 lmc 0\n"
    "[1]\t\"H-00000000000000b1\"[1](b2) \t\t# \"ant mlx5_0\" lid 2 4xHDR\n"
    "[2]\t\"H-00000000000000c1\"[1](c2) \t\t# \"bee mlx5_0\" lid 3 1xEDR\n"
    "\n"
    "Ca\t1 \"H-00000000000000b1\"\t\t# \"ant mlx5_0\"\n"
    "[1](b2) \t\"S-00000000000000a1\"[1]\t\t# lid 2 lmc 0 \"MF0;top:MQM8700/U1\" lid 1 4xHDR\n"
    "\n"
    "Ca\t1 \"H-00000000000000c1\"\t\t# \"bee mlx5_0\"\n"
    "[1](c2) \t\"S-00000000000000a1\"[2]\t\t# lid 3 lmc 0 \"MF0;top:MQM8700/U1\" lid 1 1xEDR\n";

Test(fabric_files, every_way_of_saving_ibnetdiscover_gives_the_same_route)
{
    const char *const texts[] = {
        records,
        g_strconcat("\xef\xbb\xbf", replaced(records, "\n", "\r\n"), NULL),
        g_strconcat("[root@ant ~]# ibnetdiscover\n\033[0m  ",
                    replaced(replaced(records, "\t", "    "), "\n", "\n  "), "[root@ant ~]# ", NULL),
        replaced(replaced(replaced(records, "Ca\t", "Hca\t"), "xHDR", "x50"), "xEDR", "x25"),
    };
    for (size_t i = 0; i <= G_N_ELEMENTS(texts); i++) {
        write_file("fabric", texts[i % G_N_ELEMENTS(texts)]);
        if (i == G_N_ELEMENTS(texts))
            assert_status(RUN("gzip", "fabric"), 0);
        Ran ran = RUN_FAULTLINE("platform", "routes", i == G_N_ELEMENTS(texts) ? "fabric.gz" : "fabric",
                                "ant", "bee");
        cr_assert_str_eq(ran.out, "ant/mlx5_0 -> top[2] -> bee/mlx5_0  (3.12 GB/s, 260 ns)\n", "%zu: %s%s", i,
                         ran.out, ran.err);
    }
    assert_status(RUN("truncate", "-s", "-12", "fabric.gz"), 0);
    assert_contains(RUN_FAULTLINE("platform", "show", "fabric.gz").err, "truncated or damaged");
}

Test(fabric_files, tables_by_lid_are_followed_even_where_they_are_wrong)
{
    write_file("fabric", records);
    const char *table = "dump_ucast_routes: Switch 0x00000000000000a1\nLID    : Port : Hops : Optimal\n"
                        "0x0001 : 000  : 00   : yes\n0x0002 : 001  : 01   : yes\n0x0003 : %s\n";
    const char *const cases[][2] = {{"002  : 01   : yes", "top[2] -> bee"},
                                    {"UNREACHABLE", "has no route to bee"},
                                    {"007  : 01   : yes", "opensm.fdbs:5: port 7 of top has no cable"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("opensm.fdbs", g_strdup_printf(table, cases[i][0]));
        Ran ran = RUN_FAULTLINE("platform", "routes", "fabric", "ant", "bee", "--set",
                                "platform.tables=opensm.fdbs");
        assert_contains(g_strconcat(ran.out, ran.err, NULL), cases[i][1]);
    }
}

Test(fabric_files, a_truncated_or_contradictory_file_is_refused_with_its_line)
{
    for (size_t length = 20; length + 1 < strlen(records); length += length + 12 < strlen(records) ? 7 : 1)
        cr_assert(g_regex_match_simple("fabric.txt:\\d+: ", refusal_of(g_strndup(records, length)), 0, 0),
                  "%zu", length);
    assert_contains(refusal_of(replaced(records, "a1\"[2]", "a1\"[1]")),
                    "fabric.txt:3: this cable leads to port 1 of H-00000000000000c1, but line 9");
    assert_contains(refusal_of(replaced(records, "[2]\t\"H", "[1]\t\"H")),
                    "fabric.txt:3: port 1 of S-00000000000000a1 already has a cable");
    assert_contains(refusal_of(replaced(records, "[2]\t\"H", "[9]\t\"H")),
                    "fabric.txt:3: S-00000000000000a1 has only 8 ports");
    assert_contains(refusal_of("SwitchName=a Nodes=n[1-4]\nSwitchName=top Switches=a,b\n"),
                    "fabric.txt:2: no line defines switch b");
    assert_contains(refusal_of("SwitchName=a Switches=b\nSwitchName=b Switches=a\n"), "is below itself");
    assert_contains(refusal_of("SwitchName=a Nodes=n[1-4\n"), "fabric.txt:1: 'n[1-4' is not a list");
}

Test(fabric_files, a_slurm_topology_gets_the_uplinks_that_it_needs)
{
    write_file("topology.conf",
               "# racks\nSwitchName=s0 Nodes=tux[00-03]\nswitchname=s1 \\\n nodes=tux[04-06],gpu7 # late\n"
               "SwitchName=t0 Switches=s[0-1]\nSwitchName=t1 Switches=s[0-1] LinkSpeed=100\n");
    cr_assert_str_eq(counts_of("topology.conf"), "8 8 4 16");
    assert_contains(
        RUN_FAULTLINE("platform", "show", "topology.conf", "--set", "platform.oversubscription=2").out,
        "leaves: 2:1");
}

Test(fabric_files, simgrid_xml_keeps_its_names_rates_and_routes)
{
    const char *xml =
        "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"simgrid.dtd\">\n<platform version=\"4.1\">\n"
        "<zone id=\"world\" routing=\"Full\">\n"
        "<cluster id=\"c\" prefix=\"n-\" suffix=\".org\" radical=\"1-4,11-12\" speed=\"1Gf\" bw=\"10Gbps\"\n"
        " lat=\"50us\" topology=\"FAT_TREE\" topo_parameters=\"2;3,2;1,2;1,1\"/>\n</zone></platform>\n";
    write_file("tree.xml", xml);
    cr_assert_str_eq(
        RUN_FAULTLINE("platform", "routes", "tree.xml", "n-1.org", "n-4.org").out,
        "n-1.org/hca0 -> leaf0[5] -> spine1[2] -> leaf1[1] -> n-4.org/hca0  (1.25 GB/s, 200 us)\n");
    assert_contains(refusal_of(replaced(xml, "11-12", "11")), "fabric.txt:6: radical must give 6");
    assert_contains(refusal_of(replaced(xml, "</platform>", "")), "fabric.txt:7: ");
    assert_status(RUN_FAULTLINE("platform", "export", "hdr-128-three-level", "--out", "again.xml"), 0);
    cr_assert_str_eq(counts_of("again.xml"), "128 128 80 384");
}

/* The counts of switches are those of NVIDIA's reference architecture. */
Test(fabric_files, the_superpod_presets_have_the_published_shapes)
{
    cr_assert_str_eq(counts_of("superpod-256"), "32 256 12 512");
    cr_assert_str_eq(counts_of("superpod-1024"), "128 1024 48 2048");
    cr_assert_str_eq(counts_of("superpod-4096"), "512 4096 320 12288");
    cr_assert_str_eq(counts_of("superpod-16384"), "2048 16384 1280 49152");
}
