#include "tests/benchmarks/growth.h"

#include "sim/base/paths.h"
#include "tests/benchmarks/measure.h"

#include <jansson.h>
#include <stdio.h>

enum { FACTOR = 10 };

/* In commands, {size} stands for the size, and {faults} for nothing or for `faults`. */
typedef struct {
    const char *name;
    const char *unit;
    int usual_size;
    const char *arguments;      /* of faultline */
    const char *faults;         /* NULL: the case is timed once, as it stands */
    const char *preparation[2]; /* whole commands, not timed */
} Case;

#define OUTAGE "--fault 'link-down link=node1:leaf0 at=100us for=200ms'"
#define SLOW_NODE "--fault 'straggler node=node2 slowdown=1.5'"
#define MISHAPS OUTAGE " " SLOW_NODE
#define CRASH(policy) "--set recovery.policy=" policy " --fault 'node-crash node=node3 step=10'"
#define OPTIONS " --set compute=declared --out out {faults} "
#define RUN "run --no-baseline" OPTIONS
#define TIMING_ONLY "--set payload=timing-only "
#define SMALL_JOB "-n 8 -- " PATTERNS " allreduce 1024 50"
#define TREE "hdr-16 --set 'platform.tree=3;16,16,{size};1,16,16;1,1,1'"
#define MPIRUN                                                                                              \
    "mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader " \
    "--mca " OPENMPI_INTERFACE_KEY " lo --mca mpi_yield_when_idle 1 "
#define LONG_JOB "-n 8 " TIMING_ONLY "-- train-llm --model gpt2 --batch 8"
#define MEASURE_CLUSTER \
    FAULTLINE " run --set compute=declared --out in -n {size} -- mpi-bench --max-bytes 1KiB --repeats 4"
#define KEEP_PROGRAM_TEXT "sed -i 's/^[^]]*] //' in/stdout.log"

static const Case cases[] = {
    {"train-mlp", "ranks", 16, RUN "-n {size} -- train-mlp --steps 30 --batch 320", MISHAPS},
    {"train-ps", "ranks", 8, RUN "-n {size} -- train-ps --steps 30", MISHAPS},
    {"train-transformer", "steps", 10,
     RUN "-n 8 -- train-transformer --tensor-parallel 2 --pipeline-parallel 2 --steps {size}", MISHAPS},
    {"train-elastic", "ranks", 16, RUN "-n {size} -- train-elastic --steps 30 --batch 320", CRASH("shrink")},
    {"train-llm", "ranks", 64,
     RUN "-n {size} --platform superpod-1024 " TIMING_ONLY
         "-- train-llm --model gpt-40b --batch {size} --steps 2",
     "--fault 'link-degrade link=leaf0:spine1 width=1x' " SLOW_NODE},
    {"serve-classifier", "ranks", 10, RUN "-n {size} -- serve-classifier --duration 2s", MISHAPS},
    {"serve-llm", "ranks", 5, RUN "-n {size} " TIMING_ONLY "-- serve-llm --duration 1s", MISHAPS},
    {"mpi-bench", "ranks", 16, RUN "-n {size} -- mpi-bench --max-bytes 16KiB --repeats 20", MISHAPS},
    {"run-ranks", "ranks", 256, "run" OPTIONS "-n {size} -- " PATTERNS " halo 8192 10", MISHAPS},
    {"run-tree", "ranks", 128,
     RUN "-n {size} --platform superpod-4096 --set collectives.allreduce=tree " TIMING_ONLY "-- " PATTERNS
         " allreduce 1048576 3 untouched",
     MISHAPS},
    {"run-incast", "ranks", 200, RUN "-n {size} " TIMING_ONLY "-- " PATTERNS " incast 1048576 3 untouched",
     MISHAPS},
    {"run-steps", "steps", 1000, "run" OPTIONS LONG_JOB " --steps {size}", CRASH("restart")},
    {"run-long", "days", 7,
     RUN "--set long_run.duration={size}d --set long_run.checkpoint_every=100 -n 8 " TIMING_ONLY
         "-- train-llm --checkpoint-every 2 --checkpoint-size 1GB",
     "--set recovery.policy=restart --set recovery.max_attempts=1000 --fault 'node-crash node=random "
     "mtbf=48h'"},
    {"demo", "steps", 40, "demo --out out -- train-mlp --steps {size}"},
    {"sweep", "seeds", 3, "sweep -j 1 --seeds {size}" OPTIONS SMALL_JOB, MISHAPS},
    {"search", "runs", 12, "search --try 'straggler node=* slowdown=2..4' --budget {size}" OPTIONS SMALL_JOB},
    {"sensitivity", "runs", 4, "sensitivity -j 1 --runs {size} --uniform" OPTIONS SMALL_JOB},
    {"live", "steps", 20,
     "live --no-baseline --out out {faults} -- " MPIRUN "-n 2 '" BUILD_DIR
     "/tests/workloads/train-mlp.openmpi' --device-flops 0 --steps {size}",
     "--fault 'straggler rank=1 slowdown=1.5'"},
    {"report", "steps", 1000, "report out", MISHAPS, {FAULTLINE " " RUN LONG_JOB " --steps {size}"}},
    {"diagnose",
     "ranks",
     32,
     "diagnose out",
     MISHAPS,
     {FAULTLINE " " RUN "-n {size} " TIMING_ONLY "-- train-llm --model gpt2 --batch {size} --steps 50"}},
    {"alone", "steps", 40, "alone '" BUILD_DIR "/lib/faultline/workloads/train-mlp' --steps {size}"},
    {"platform-show", "pods", 8, "platform show " TREE},
    {"platform-routes", "pods", 8, "platform routes " TREE " node0"},
    {"platform-export", "pods", 8, "platform export " TREE " --format ibsim"},
    {"calibrate",
     "ranks",
     4,
     "calibrate --out fitted.yaml in/stdout.log",
     NULL,
     {MEASURE_CLUSTER, KEEP_PROGRAM_TEXT}},
    {"validate",
     "ranks",
     4,
     "validate --platform hdr-1024 --out out in/stdout.log",
     NULL,
     {MEASURE_CLUSTER, KEEP_PROGRAM_TEXT}},
    {"list", "-", 1, "list faults"},
};

static bool measure_template(const char *template, int size, const char *faults, const char *folder,
                             Cost *cost, GError **error)
{
    g_autofree char *number = g_strdup_printf("%d", size);
    g_autoptr(GString) command = g_string_new(template);
    g_string_replace(command, "{size}", number, 0);
    g_string_replace(command, "{faults}", faults, 0);
    return measure(command->str, folder, cost, error);
}

static bool measure_size(const Case *benchmark, int size, const char *faults, const char *folder, Cost *cost,
                         GError **error)
{
    if (!paths_remove_tree(folder, error))
        return false;
    g_mkdir_with_parents(folder, 0777);
    for (size_t i = 0; i < G_N_ELEMENTS(benchmark->preparation) && benchmark->preparation[i]; i++)
        if (!measure_template(benchmark->preparation[i], size, faults, folder, cost, error))
            return false;
    g_autofree char *command = g_strconcat(FAULTLINE " ", benchmark->arguments, NULL);
    return measure_template(command, size, faults, folder, cost, error);
}

/* The verdict shows whether the faults struck. */
static void print_verdict(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "out", "summary.json", NULL);
    json_auto_t *summary = json_load_file(path, 0, NULL);
    const char *verdict = json_string_value(json_object_get(summary, "verdict"));
    printf("  %s\n", verdict ? verdict : "-");
}

static bool print_row(const Case *benchmark, const char *name, const char *faults, const char *folder,
                      GError **error)
{
    Cost usual, tenfold;
    if (!measure_size(benchmark, benchmark->usual_size, faults, folder, &usual, error) ||
        !measure_size(benchmark, FACTOR * benchmark->usual_size, faults, folder, &tenfold, error))
        return false;
    printf("%-32s %5d %-6s %7.3f %7.3f %6.1f %7.0f %7.0f %6.1f", name, benchmark->usual_size, benchmark->unit,
           usual.cpu_s, tenfold.cpu_s, tenfold.cpu_s / usual.cpu_s, usual.peak_megabytes,
           tenfold.peak_megabytes, tenfold.peak_megabytes / usual.peak_megabytes);
    print_verdict(folder);
    fflush(stdout);
    return true;
}

bool growth_print(const char *pattern, const char *folder, GError **error)
{
    int n_rows = 0;
    for (const Case *benchmark = cases; benchmark < cases + G_N_ELEMENTS(cases); benchmark++) {
        for (int faulty = 0; faulty <= (benchmark->faults != NULL); faulty++) {
            g_autofree char *name = g_strconcat("growth-", benchmark->name, faulty ? "-faults" : "", NULL);
            if (!g_pattern_match_simple(pattern, name))
                continue;
            if (n_rows++ == 0)
                printf("%-32s %12s %7s %7s %6s %7s %7s %6s  %s\n", "case", "usual size", "cpu_s", "x10",
                       "growth", "peak_MB", "x10", "growth", "verdict");
            g_autofree char *subfolder = g_build_filename(folder, name, NULL);
            if (!print_row(benchmark, name, faulty ? benchmark->faults : "", subfolder, error))
                return false;
        }
    }
    return true;
}
