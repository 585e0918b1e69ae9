/* faultline-benchmark [PATTERN]: times the cases whose names match, under Faultline and, where a case has a
 * counterpart, under stock smpirun on the same tree. The growth-* cases follow in a table of their own. */
#include "sim/base/paths.h"
#include "tests/benchmarks/growth.h"
#include "tests/benchmarks/measure.h"

#include <stdio.h>

typedef struct {
    const char *name;
    int ranks;
    const char *tree;         /* NULL: the options name a platform */
    const char *arguments;    /* of the program */
    const char *options;      /* of faultline run */
    const char *smpi_options; /* NULL: not compared */
    const char *program;      /* NULL: patterns */
} Case;

#define TREE_256 "2;16,16;1,16;1,1"
#define TREE_1024 "2;32,32;1,32;1,1"
#define TREE_4096 "2;64,64;1,64;1,1"
#define TIMING_ONLY " --set payload=timing-only"

static const Case cases[] = {
    {"smpi-doubling", 1024, TREE_1024, "allreduce 1024 1000",
     "--set collectives.allreduce=recursive-doubling", "--cfg=smpi/allreduce:rdb"},
    {"smpi-ring", 1024, TREE_1024, "allreduce 262144 5", "--set collectives.allreduce=ring",
     "--cfg=smpi/allreduce:lr"},
    {"smpi-ping-pong", 256, TREE_256, "ping-pong 1024 2000", "", ""},
    {"smpi-halo", 256, TREE_256, "halo 8192 500", "", ""},
    {"smpi-alltoall", 256, TREE_256, "alltoall 1024 10", "--set collectives.alltoall=pairwise",
     "--cfg=smpi/alltoall:ring"},
    {"scale-ring-1024", 1024, TREE_1024, "allreduce 268435456 10 untouched",
     "--set collectives.allreduce=ring" TIMING_ONLY},
    {"scale-ring-4096", 4096, TREE_4096, "allreduce 268435456 1 untouched",
     "--set collectives.allreduce=ring" TIMING_ONLY},
    {"scale-halving-4096", 4096, TREE_4096, "allreduce 268435456 20 untouched",
     "--set collectives.allreduce=rabenseifner" TIMING_ONLY},
    {"scale-alltoall", 1024, "2;32,32;1,16;1,1", "alltoall 65536 1 untouched",
     "--set collectives.alltoall=pairwise" TIMING_ONLY},
    {"scale-131072", 131072, "3;32,64,64;1,32,64;1,1,1", "allreduce 268435456 10 untouched",
     "--no-baseline --fault 'switch-failure switch=spine1 at=400ms'" TIMING_ONLY},
    {"scale-llama", 16384, NULL, "--model llama3-405b --gpu h100 --steps 1",
     "--platform superpod-16384 --no-baseline --fault 'link-degrade link=leaf0:spine1 width=1x'" TIMING_ONLY,
     .program = "train-llm"},
    {"scale-globals-8192", 8192, "2;64,128;1,64;1,1", "", "",
     .program = "'" BUILD_DIR "/tests/benchmarks/globals'"},
};

static bool run_case(const Case *benchmark, const char *folder, GError **error)
{
    g_autofree char *settings =
        benchmark->tree ? g_strdup_printf("--set 'platform.tree=%s' --set compute=declared", benchmark->tree)
                        : g_strdup("");
    g_autofree char *ours = g_strdup_printf(
        FAULTLINE " run -n %d %s %s --out %s -- %s %s", benchmark->ranks, settings, benchmark->options,
        benchmark->name, benchmark->program ? benchmark->program : PATTERNS, benchmark->arguments);
    Cost cost;
    if (!measure(ours, folder, &cost, error))
        return false;
    printf("%-20s %7d %9.2f %9.0f", benchmark->name, benchmark->ranks, cost.cpu_s, cost.peak_megabytes);
    fflush(stdout);
    if (!benchmark->smpi_options)
        return true;

    g_autofree char *export = g_strdup_printf(
        FAULTLINE " platform export hdr-16 --set 'platform.tree=%s' --out tree.xml", benchmark->tree);
    g_autofree char *theirs = g_strdup_printf(
        "smpirun -np %d -platform tree.xml --cfg=smpi/simulate-computation:no %s " PATTERNS ".smpi %s",
        benchmark->ranks, benchmark->smpi_options, benchmark->arguments);
    Cost stock;
    if (!measure(export, folder, &stock, error) || !measure(theirs, folder, &stock, error))
        return false;
    printf(" %9.2f %9.0f %7.1f", stock.cpu_s, stock.peak_megabytes, stock.cpu_s / cost.cpu_s);
    return true;
}

static bool print_cases(const char *pattern, const char *folder, GError **error)
{
    int n_rows = 0;
    for (const Case *benchmark = cases; benchmark < cases + G_N_ELEMENTS(cases); benchmark++) {
        if (!g_pattern_match_simple(pattern, benchmark->name))
            continue;
        if (n_rows++ == 0)
            printf("%-20s %7s %9s %9s %9s %9s %7s\n", "case", "ranks", "cpu_s", "peak_MB", "smpi_s",
                   "smpi_MB", "ratio");
        if (!run_case(benchmark, folder, error))
            return false;
        printf("\n");
    }
    return true;
}

int main(int argc, char **argv)
{
    const char *pattern = argc > 1 ? argv[1] : "*";
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("faultline-benchmark-XXXXXX", &error);
    if (folder && print_cases(pattern, folder, &error) && growth_print(pattern, folder, &error) &&
        paths_remove_tree(folder, &error))
        return 0;
    fprintf(stderr, "\n%s\n", error->message);
    return 1;
}
