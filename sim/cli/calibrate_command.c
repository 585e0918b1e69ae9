#include "sim/base/error.h"
#include "sim/calibration/accuracy.h"
#include "sim/calibration/calibrate.h"
#include "sim/cli/command.h"
#include "sim/job/interrupt.h"

#include <stdio.h>
#include <unistd.h>

/* Found out before the fit, so that no time is lost, and no file that calibrate did not write. */
static bool check_out(const char *path, GError **error)
{
    if (!g_str_has_suffix(path, ".yaml") && !g_str_has_suffix(path, ".yml"))
        return error_bad_input(error, "--out %s: a platform file's name ends in .yaml", path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK) != 0)
        return error_bad_input(error, "--out %s: cannot write in the folder %s", path, folder);
    g_autofree char *earlier = NULL;
    if (g_file_get_contents(path, &earlier, NULL, NULL) && *earlier &&
        !g_str_has_prefix(earlier, "# " CALIBRATED_HEADING))
        return error_bad_input(
            error, "--out %s: that file is not from faultline calibrate; remove it or choose another name",
            path);
    return true;
}

static int run(int argc, char **argv, GError **error)
{
    g_autofree char *out = NULL;
    g_auto(GStrv) settings = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The platform file to write", "PLATFORM.yaml"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
         "What you know of the cluster; it is kept, not fitted", "dotted.key=value"},
        {0}};
    if (!command_parse(&calibrate_command, entries, NULL, &argc, &argv, error))
        return 0;
    if (!out || argc < 2)
        return error_bad_input(error,
                               "calibrate needs --out PLATFORM.yaml and at least one file of measurements");
    g_autoptr(Measurements) measurements =
        check_out(out, error) ? measurements_read((const char *const *)argv + 1, error) : NULL;
    interrupt_catch();
    g_autofree char *yaml = measurements ? calibrate(measurements, settings, error) : NULL;
    if (!yaml || !g_file_set_contents(out, yaml, -1, error))
        return 0;
    g_autofree char *notes = measurements_notes(measurements);
    g_autofree char *table = accuracy_table(measurements->series);
    fputs(notes, stderr);
    printf("%s\nThese are the errors on the fitted points. %s says what was fitted and what was assumed.\n",
           table, out);
    return 0;
}

const Command calibrate_command = {
    "calibrate", "--out PLATFORM.yaml [--set dotted.key=value]... FILE[@NODESxRANKS_PER_NODE]...",
    "Fit a platform to the output of OSU, Intel MPI Benchmarks, nccl-tests or mpi-bench",
    "  faultline calibrate --out mine.yaml osu_latency.txt osu_bw.txt osu_allreduce.txt@2x4\n"
    "  faultline calibrate --out gpus.yaml --set platform.rate=NDR --set platform.hcas_per_node=8 "
    "nccl_*.log\n",
    run};
