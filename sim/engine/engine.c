#include "sim/engine/engine.h"

#include "fault-models/injector.h"
#include "sim/base/error.h"
#include "sim/engine/carry.h"
#include "sim/engine/closing_records.h"
#include "sim/engine/long_run/replay.h"
#include "sim/engine/placement.h"
#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/nodes.h"
#include "sim/mpi/core/steps.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/faults/freezer.h"
#include "sim/mpi/faults/interception.h"
#include "sim/mpi/host/smpi_host.h"
#include "sim/mpi/messages/timings.h"
#include "sim/mpi/mitigation/monitor.h"
#include "sim/scenario/scenario.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    int records_fd, attempt, most_steps;
    double after_s;
    char *carry_path, *profile_path;
} options = {-1, 1};

static RecordKind last_record = RECORD_END;
static Scenario *scenario;
static Recorder *pipe_recorder;
static Carry *carry;
static Injector *injector;
static Profile *profile;
static PartNames names;
static Hooks hooks;

static _Noreturn void end_with(Ending ending, const char *who, const char *why)
{
    record(pipe_recorder, (Record){last_record,
                                   ending,
                                   world.events->now_s,
                                   {ending == ENDING_FINISHED ? 0 : ending_detection_s()},
                                   .target = who,
                                   .text = why});
    _exit(0);
}

static _Noreturn void end_with_error(const GError *error)
{
    bool is_ours = g_error_matches(error, FAULTLINE_ERROR, ERROR_SIMULATOR);
    end_with(is_ours ? ENDING_FAILED : ENDING_REFUSED, "", error->message);
}

static void refuse(void *self G_GNUC_UNUSED, const char *why)
{
    end_with(ENDING_REFUSED, "", why);
}

static void conclude(Ending ending, const char *who, const char *why)
{
    if (interception_refusal())
        end_with(ENDING_REFUSED, "", interception_refusal());
    closing_records_write(profile);
    injector_record_hits(injector);
    carry_record(carry, json_pack("{s:o s:o}", "faults", injector_save(injector), "symptoms",
                                  interception_conclude()));
    GError *error = NULL;
    if (profile && options.profile_path && !profile_save(profile, options.profile_path, &error))
        end_with(ENDING_FAILED, "", error->message);
    end_with(ending, who, why);
}

/* A step's record comes before its line. */
static void stop_after_last_step(const Record *item, bool is_printed_step)
{
    static int n_steps;
    n_steps += is_printed_step;
    if (item->kind == RECORD_LINE && n_steps == options.most_steps)
        conclude(ENDING_FINISHED, "", "");
}

/* An attempt rebuilds the cluster by running the faults from the start. Earlier attempts have told of their
 * part. */
static void write_if_new(Recorder *recorder, const Record *item)
{
    (void)recorder;
    if (item->time_s > carry->ended_s || world.ranks || item->kind == RECORD_COLUMNS)
        pipe_recorder->write(pipe_recorder, item);
    bool is_printed_step = item->kind == RECORD_STEP && item->values[1] == 0;
    if (is_printed_step)
        interception_reach_step(item->index);
    if (options.most_steps)
        stop_after_last_step(item, is_printed_step);
}

static bool build_cluster(GError **error)
{
    static Recorder recorder = {write_if_new};
    world.runtime = &scenario->runtime;
    world.recovery = &scenario->recovery;
    world.collectives = &scenario->collectives;
    world.stack = transport_config_resolve(&scenario->transport);
    world.recorder = &recorder;
    world.seed = scenario->seed;
    world.has_faults = scenario->faults->len > 0;
    world.conclude = conclude;
    world.platform = platform_new(&scenario->platform, scenario->ranks, scenario->seed, error);
    carry = world.platform ? carry_load(options.carry_path, scenario->ranks, error) : NULL;
    if (!carry)
        return false;
    world.fabric = fabric_new(world.platform, world.events, world.recorder);
    names = scenario_part_names(scenario, world.platform);
    hooks = (Hooks){fabric_hooks(world.fabric), freezer_extend(nodes_hooks())};
    hooks.job.refuse = refuse;
    double reboot_s = scenario->recovery.policy == POLICY_NONE ? NAN : scenario->recovery.restart_delay_s;
    injector =
        injector_new(&(InjectorSetup){scenario->faults, &names, &hooks, world.events, world.recorder,
                                      scenario->seed, reboot_s, json_object_get(carry->saved, "faults")},
                     error);
    return injector;
}

static void start_job(void)
{
    if (options.attempt > 1 || options.after_s > 0)
        events_run_until(world.events, options.after_s);
    if (options.attempt > 1 && !placement_renew(carry))
        end_with(ENDING_ABORTED, "job", PLACEMENT_FAILURE);
    carry_start(carry);
    world_populate(carry->allocation.nodes, scenario->ranks);
    nodes_take_ranks();
    interception_start(injector, json_object_get(carry->saved, "symptoms"));
    ending_set_time_limit(scenario->runtime.time_limit_s);
    record(world.recorder, (Record){RECORD_START, .time_s = world_now_s()});
    fabric_record_ports(world.fabric);
    timings_start();
    monitor_start(&scenario->mitigation, hooks.job, carry->allocation.nodes);
}

static _Noreturn void extrapolate(void)
{
    GError *error = NULL;
    if (!replay_run(&(ReplaySetup){scenario, &names, injector, carry, pipe_recorder, options.profile_path},
                    &error))
        end_with_error(error);
    _exit(0);
}

static bool load_profile(const char *program, GError **error)
{
    if (scenario->runtime.compute == COMPUTE_DECLARED)
        return true;
    profile = profile_load(scenario->runtime.profile, program, error);
    return profile;
}

/* Loading SimGrid takes longer than a small job, so one engine can run several scenarios in turn: each but
 * the last in a copy of itself, whose end is recorded as an attempt's. Returns this process's scenario. */
static const char *take_turns(char *const *paths)
{
    for (; paths[1]; paths++) {
        pid_t copy = fork();
        if (copy == 0) {
            last_record = RECORD_ATTEMPT_END;
            break;
        }
        int status;
        if (copy < 0 || waitpid(copy, &status, 0) < 0 || status != 0)
            _exit(ERROR_SIMULATOR);
    }
    return *paths;
}

int faultline_engine_main(int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"records", 0, 0, G_OPTION_ARG_INT, &options.records_fd, "Where to write records", "FD"},
        {"attempt", 0, 0, G_OPTION_ARG_INT, &options.attempt, "Counted from 1", "N"},
        {"after", 0, 0, G_OPTION_ARG_DOUBLE, &options.after_s, "The earliest start", "SECONDS"},
        {"steps", 0, 0, G_OPTION_ARG_INT, &options.most_steps, "Stop after this many printed steps", "N"},
        {"carry", 0, 0, G_OPTION_ARG_FILENAME, &options.carry_path, "What the last attempt left", "FILE"},
        {"profile-out", 0, 0, G_OPTION_ARG_FILENAME, &options.profile_path, "Where to save measured compute",
         "FILE"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("SCENARIO...");
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error) || argc < 2 || options.records_fd < 0) {
        g_printerr("faultline-engine is started by `faultline run`\n");
        return ERROR_BAD_INPUT;
    }
    pipe_recorder = recorder_new_for_fd(options.records_fd);
    world.events = events_new();
    scenario = scenario_load(take_turns(argv + 1), &error);
    if (!scenario)
        end_with_error(error);
    const char *program = scenario_program_path(scenario);
    if (!build_cluster(&error) || !load_profile(program, &error) ||
        !steps_init(scenario->runtime.step_pattern, &error))
        end_with_error(error);
    if (scenario->mitigation.policy != MITIGATION_NONE &&
        (long_run_is_asked(&scenario->long_run) || scenario->runtime.timings == TIMINGS_OFF))
        refuse(NULL,
               "mitigation.policy watches each iteration, so it cannot go with long_run or `timings: off`");
    if (long_run_is_asked(&scenario->long_run))
        extrapolate();
    start_job();
    smpi_host_run(&(ProcessSetup){program, scenario->directory, scenario->runtime.stdin_path, scenario->ranks,
                                  options.attempt, scenario->seed, world_now_s()},
                  scenario->program, profile, &error);
    end_with_error(error);
}
