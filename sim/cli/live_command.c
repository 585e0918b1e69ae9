#include "fault-models/injection.h"
#include "fault-models/network/table.h"
#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/cli/run_options.h"

/* They happen to a message after MPI has taken it. */
static const char *const out_of_reach[] = {"message-duplicate", "message-reorder", "message-truncate", NULL};

static bool strikes_network(const FaultModel *model)
{
    for (const FaultModel *const *other = network_faults; *other; other++)
        if (*other == model)
            return true;
    return false;
}

static bool is_led_by_calls(const FaultSpec *spec, const GPtrArray *specs)
{
    for (guint i = 0; spec->synthesis.after && i < specs->len; i++) {
        const FaultSpec *leader = specs->pdata[i];
        if (g_strcmp0(leader->synthesis.id, spec->synthesis.after) == 0 && fault_spec_watches_calls(leader))
            return true;
    }
    return false;
}

/* A rank knows only of its own calls. */
static bool needs_others_calls(const FaultSpec *spec, const GPtrArray *specs)
{
    bool is_one_caller = spec->target_names[PART_RANK] && spec->trigger.caller == PARAM_UNSET;
    return is_led_by_calls(spec, specs) ||
           (!spec->model->tamper && fault_spec_watches_calls(spec) && !is_one_caller);
}

static bool check_fault(const FaultSpec *spec, const GPtrArray *specs, GError **error)
{
    const char *kind = spec->model->name;
    if (spec->external && (spec->model->expand || fault_spec_watches_calls(spec)))
        return error_bad_input(
            error, "%s cannot be made by hand; external=true is for one fault at a given time", kind);
    if (spec->external)
        return true;
    if (strikes_network(spec->model))
        return error_bad_input(
            error,
            "software cannot inject %s: make it by hand and add external=true, which records it, "
            "or delay a rank's messages with message-delay",
            kind);
    if (spec->model->expand || g_strv_contains(out_of_reach, kind))
        return error_bad_input(error, "a live run cannot inject %s; `faultline run` simulates it", kind);
    if (needs_others_calls(spec, specs))
        return error_bad_input(
            error,
            "%s: in a live run, a rank's calls can start a fault only on that rank; use rank=, at= or step=",
            kind);
    return true;
}

static bool check_scenario(const Scenario *scenario, GError **error)
{
    if (!g_path_is_absolute(scenario->program[0]))
        return error_bad_input(
            error,
            "a live run needs a launcher and a program built with mpicc, as in `-- mpirun -n 4 ./train`");
    if (scenario->runtime.payload != PAYLOAD_REAL)
        return error_bad_input(error,
                               "a real MPI moves every byte, so a live run cannot have payload: timing-only");
    for (guint i = 0; i < scenario->faults->len; i++)
        if (!check_fault(scenario->faults->pdata[i], scenario->faults, error))
            return false;
    return true;
}

/* The number of ranks that the launcher is asked for, or NULL. The ranks check it. */
static char *ranks_in_command(GStrv command)
{
    g_autofree char *line = g_strjoinv(" ", command);
    g_autoptr(GRegex) option = g_regex_new(" (?:-n|--?np|--ntasks)[ =]?([0-9]+) ", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(option, line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static int run(int argc, char **argv, GError **error)
{
    g_auto(RunOptions) options = {0};
    if (!run_options_parse(&options, &live_command, NULL, argc, argv, error))
        return 0;
    g_autofree char *launcher = paths_installed("lib/faultline/faultline-live");
    if (!g_file_test(launcher, G_FILE_TEST_IS_EXECUTABLE))
        return error_bad_input(
            error, "this Faultline was built without Open MPI; install libopenmpi-dev and build it again");
    ScenarioRequest *request = &options.request;
    if (!request->ranks && request->program)
        request->ranks = ranks_in_command(request->program);
    /* There is no compute to measure and replay. */
    g_autoptr(GStrvBuilder) settings = g_strv_builder_new();
    if (request->settings)
        g_strv_builder_addv(settings, (const char **)request->settings);
    g_strv_builder_add(settings, "compute=declared");
    g_strfreev(request->settings);
    request->settings = g_strv_builder_end(settings);
    g_autoptr(Scenario) scenario = scenario_new(request, error);
    if (!scenario || !check_scenario(scenario, error))
        return 0;
    const char *const command[] = {launcher, NULL};
    options.job.engine.command = command;
    return run_and_report(&options, error);
}

const Command live_command = {
    "live", "[SCENARIO.yaml] -- mpirun ARGS... PROGRAM ARGS...",
    "Run a scenario on a real MPI, with the faults that software can inject",
    "  faultline live --fault 'straggler rank=1 slowdown=2 at=5s' -- mpirun -n 4 ./train\n"
    "  faultline live scenario.yaml --out results/real -- srun python3 train.py\n",
    run};
