#include "sim/live/launcher/command_line.h"

#include "sim/base/units.h"
#include "sim/live/live.h"

#include <unistd.h>

static void add_variable(GStrvBuilder *variables, const char *name, const char *value)
{
    g_autofree char *assignment = g_strconcat(name, "=", value, NULL);
    g_strv_builder_add(variables, assignment);
}

static void add_path(GStrvBuilder *variables, const char *name, const char *path)
{
    g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : g_strdup("");
    add_variable(variables, name, absolute);
}

/* Ahead of what the user has there. */
static void add_to_list(GStrvBuilder *variables, const char *name, const char *item)
{
    const char *present = g_getenv(name);
    g_autofree char *list = g_strjoin(":", item, present && *present ? present : NULL, NULL);
    add_variable(variables, name, list);
}

GStrv command_line_variables(const Scenario *scenario, const char *scenario_path, const char *carry_path,
                             double start_s)
{
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL), *folder = g_path_get_dirname(self);
    /* LD_PRELOAD cannot hold a path with a space. */
    add_to_list(variables, "LD_LIBRARY_PATH", folder);
    add_to_list(variables, "LD_PRELOAD", "libfaultline-live.so");
    add_variable(variables, "PYTHONUNBUFFERED", "1");
    g_autofree char *work = getcwd(NULL, 0);
    add_variable(variables, LIVE_WORK_VARIABLE, work);
    add_path(variables, LIVE_DIRECTORY_VARIABLE, scenario->directory);
    add_path(variables, LIVE_SCENARIO_VARIABLE, scenario_path);
    add_path(variables, LIVE_CARRY_VARIABLE, carry_path);
    add_variable(variables, LIVE_START_VARIABLE, number_format(start_s).text);
    const char *sysfs = g_getenv(LIVE_SYSFS_VARIABLE);
    g_autofree char *counters =
        g_canonicalize_filename(sysfs ? sysfs : "/sys/class/infiniband", scenario->directory);
    add_variable(variables, LIVE_SYSFS_VARIABLE, counters);
    return g_strv_builder_end(variables);
}

/* The kernel, which starts a program, does not see through the working directory; nor do Python's imports. */
static char *with_program_absolute(const char *word, const char *directory)
{
    g_autofree char *path = g_canonicalize_filename(word, directory);
    bool is_program = g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                      (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) || g_str_has_suffix(path, ".py"));
    return is_program ? g_steal_pointer(&path) : g_strdup(word);
}

GStrv command_line_words(const Scenario *scenario, GStrv variables)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, scenario->program[0]);
    /* srun passes its whole environment to other hosts, and mpirun only what it is told to. */
    if (g_regex_match_simple("/(mpirun|mpiexec|orterun|prterun)[^/]*$", scenario->program[0], 0, 0))
        for (char **variable = variables; *variable; variable++) {
            g_autofree char *name = g_strndup(*variable, strcspn(*variable, "="));
            g_strv_builder_add_many(words, "-x", name, NULL);
        }
    for (char **word = scenario->program + 1; *word; word++) {
        g_autofree char *argument = with_program_absolute(*word, scenario->directory);
        g_strv_builder_add(words, argument);
    }
    return g_strv_builder_end(words);
}
