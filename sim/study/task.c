#include "sim/study/task.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/job/folder.h"
#include "sim/job/interrupt.h"
#include "sim/job/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* Empty, or holds the limits that stopped the run. */
#define DONE "done"

static char *limit_arguments(const JobOptions *options)
{
    GString *text = g_string_new(NULL);
    for (const Param *limit = engine_limit_params; limit->key; limit++) {
        g_autofree char *value = param_format(limit, &options->engine);
        if (*value)
            g_string_append_printf(text, " --%s=%s", limit->key, value);
    }
    return g_string_free(text, FALSE);
}

char *task_command_line(const char *study, const char *const *ids, const JobOptions *options)
{
    g_autofree char *program = paths_installed("bin/faultline");
    g_autofree char *quoted_program = g_shell_quote(program);
    g_autofree char *quoted_study = g_shell_quote(study);
    g_autofree char *limits = limit_arguments(options);
    g_autofree char *chain = g_strjoinv(" ", (char **)ids);
    return g_strdup_printf("%s task%s%s %s %s", quoted_program, limits,
                           options->no_baseline ? " --no-baseline" : "", quoted_study, chain);
}

bool task_is_done(const char *study, const char *id, const JobOptions *options)
{
    g_autofree char *path = g_build_filename(study, TASK_STORE, id, DONE, NULL);
    g_autofree char *stopped_by = NULL;
    if (!g_file_get_contents(path, &stopped_by, NULL, NULL))
        return false;
    g_autofree char *limits = limit_arguments(options);
    return !*stopped_by || g_str_equal(stopped_by, limits);
}

static bool mark_done(const char *folder, const JobOptions *options, GError **error)
{
    g_autoptr(json_t) summary = summary_read(folder, error);
    if (!summary)
        return false;
    if (g_str_equal(summary_string(summary, "ending"), "simulator-failed") ||
        g_str_equal(summary_string(summary, "baseline_ending"), "simulator-failed"))
        return true;
    bool is_stopped = g_str_has_prefix(summary_string(summary, "reason"), STOPPED_BY_LIMIT) ||
                      g_str_has_prefix(summary_string(summary, "baseline_reason"), STOPPED_BY_LIMIT);
    g_autofree char *limits = limit_arguments(options);
    return folder_write(folder, DONE, is_stopped ? limits : "", error);
}

static bool link_twin(const char *folder, const char *twin_id, GError **error)
{
    g_autofree char *target = g_build_filename("..", twin_id, NULL);
    g_autofree char *link = folder_add(folder, JOB_TWIN);
    return symlink(target, link) == 0 ||
           error_simulator(error, "cannot write %s: %s", link, g_strerror(errno));
}

static bool run_scenario(const char *study, const char *const *ids, const char *path, JobOptions options,
                         GError **error)
{
    g_autoptr(Scenario) scenario = scenario_load(path, error);
    if (!scenario)
        return false;
    g_autofree char *folder = g_build_filename(study, TASK_STORE, ids[0], NULL);
    g_autofree char *healthy = ids[1] ? g_build_filename(study, TASK_STORE, ids[1], NULL) : NULL;
    g_autofree char *profile = healthy ? g_build_filename(healthy, JOB_PROFILE, NULL) : NULL;
    Scenario run = *scenario;
    if (profile && g_file_test(profile, G_FILE_TEST_EXISTS))
        run.runtime.profile = profile;
    options.twin_folder = scenario->faults->len && !options.no_baseline ? healthy : NULL;
    g_autoptr(GError) failure = NULL;
    json_decref(job_run(&run, folder, &options, &failure));
    if (interrupt_signal())
        return true;
    g_autoptr(json_t) summary = summary_read(folder, NULL);
    bool is_outcome = g_str_equal(summary_string(summary, "ending"), "refused") ||
                      g_str_equal(summary_string(summary, "ending"), "simulator-failed");
    if (failure && !is_outcome) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    return (!options.twin_folder || link_twin(folder, ids[1], error)) && mark_done(folder, &options, error);
}

bool task_run(const char *study, const char *const *ids, const JobOptions *options, GError **error)
{
    if (task_is_done(study, ids[0], options))
        return true;
    if (ids[1] && !task_run(study, ids + 1, options, error))
        return false;
    g_autofree char *path = g_strdup_printf("%s/" TASK_STORE "/%s.yaml", study, ids[0]);
    int lock_fd = open(path, O_RDWR | O_CLOEXEC);
    bool is_well = lock_fd >= 0 && flock(lock_fd, LOCK_EX) == 0;
    if (!is_well)
        error_bad_input(error, "cannot lock %s: %s", path, g_strerror(errno));
    else if (!interrupt_signal() && !task_is_done(study, ids[0], options))
        is_well = run_scenario(study, ids, path, *options, error);
    close(lock_fd);
    return is_well;
}
