#include "sim/base/error.h"
#include "sim/base/param.h"
#include "sim/cli/command.h"
#include "sim/diagnosis/diagnosis.h"
#include "sim/job/summary.h"

#include <stdio.h>

enum { MOST_SHOWN = 10 };

static void print_changes(const GArray *changes)
{
    for (guint i = 0; i < MIN(changes->len, MOST_SHOWN); i++) {
        const PaceChange *change = &g_array_index(changes, PaceChange, i);
        printf("At %.4g s, iterations went from %.3g s to %.3g s.\n", change->start_s, change->before_s,
               change->after_s);
    }
    if (changes->len > MOST_SHOWN)
        printf("%u more changes of pace followed.\n", changes->len - MOST_SHOWN);
}

static void print_diagnosis(const Diagnosis *diagnosis)
{
    const GArray *suspects = diagnosis->suspects;
    printf("Read the timings of %d iterations and the counters of %d ports.\n", diagnosis->n_iterations,
           diagnosis->n_ports);
    if (!diagnosis->has_timings)
        puts("Without timings.csv, slow or frozen ranks, congestion and mismatched calls go unseen.");
    else if (!diagnosis->n_iterations)
        puts("The collectives show too few iterations, so ranks were compared but the job's pace was not.");
    print_changes(diagnosis->changes);
    puts(suspects->len ? "\nSuspects, best first:" : "\nNothing found: no rank, node or link stands out.");
    for (guint i = 0; i < MIN(suspects->len, MOST_SHOWN); i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        printf("%2u. %s: %s, from about %.4g s\n    %s\n", i + 1, suspect->target, suspect->kind,
               suspect->start_s, suspect->evidence);
    }
    if (suspects->len > MOST_SHOWN)
        printf("--json lists %u more.\n", suspects->len - MOST_SHOWN);
}

static int run(int argc, char **argv, GError **error)
{
    gboolean is_json = false;
    g_autofree char *method_name = NULL;
    const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &is_json, "Print JSON", NULL},
                                    {"method", 0, 0, G_OPTION_ARG_FILENAME, &method_name,
                                     "How changes of pace are found: verified-bocd (default), bocd or window",
                                     "NAME"},
                                    {0}};
    if (!command_parse(&diagnose_command, entries, NULL, &argc, &argv, error))
        return 0;
    if (argc != 2)
        return error_bad_input(error, "name the folder of one run");
    ChangeMethod method = CHANGES_BY_VERIFIED_BOCD;
    if (method_name && !param_set(&(Param){"--method", PARAM_CHOICE, .choices = change_method_names}, &method,
                                  method_name, error))
        return 0;
    g_autoptr(Diagnosis) diagnosis = diagnosis_new(argv[1], method, error);
    if (diagnosis && is_json) {
        g_autoptr(json_t) json = diagnosis_to_json(diagnosis);
        json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
        putchar('\n');
    } else if (diagnosis) {
        print_diagnosis(diagnosis);
    }
    return 0;
}

const Command diagnose_command = {"diagnose", "DIR",
                                  "Name the rank, node or link at fault, from a run's symptoms alone",
                                  "  faultline diagnose results/slow\n"
                                  "  faultline diagnose results/slow --json\n",
                                  run};
