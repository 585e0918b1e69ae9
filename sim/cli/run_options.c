#include "sim/cli/run_options.h"

#include "sim/base/error.h"
#include "sim/base/param.h"
#include "sim/job/folder.h"

#include <string.h>

static gboolean set_limit(const char *option, const char *text, void *options, GError **error)
{
    if (param_set(params_find(engine_limit_params, option + strlen("--")), options, text, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

GOptionGroup *limit_options_new(EngineOptions *options)
{
    params_init(engine_limit_params, options);
    GOptionGroup *group = g_option_group_new("limits", "", "", options, NULL);
    for (const Param *limit = engine_limit_params; limit->key; limit++) {
        GOptionEntry entry = {limit->key, .arg = G_OPTION_ARG_CALLBACK,
                              .arg_data = G_GNUC_EXTENSION(void *) set_limit, .description = limit->help,
                              .arg_description = limit->type == PARAM_TIME ? "TIME" : "SIZE"};
        g_option_group_add_entries(group, (GOptionEntry[]){entry, {0}});
    }
    return group;
}

static GOptionGroup *group_new(RunOptions *options, gboolean *no_baseline)
{
    ScenarioRequest *request = &options->request;
    const GOptionEntry entries[] = {
        {"ranks", 'n', 0, G_OPTION_ARG_FILENAME, &request->ranks, "How many ranks", "RANKS"},
        {"platform", 0, 0, G_OPTION_ARG_FILENAME, &request->platform, "A preset, a platform file or a fabric",
         "NAME|FILE"},
        {"fault", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->faults, "Add a fault", "'KIND key=value ...'"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->settings, "Set any key of the scenario",
         "dotted.key=value"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &request->seed, "Seed of every random choice", "N"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options->out,
         "Folder for the results (default: a new one in results/runs)", "DIR"},
        {"no-baseline", 0, 0, G_OPTION_ARG_NONE, no_baseline, "Do not run the healthy twin", NULL},
        {0}};
    GOptionGroup *group = limit_options_new(&options->job.engine);
    g_option_group_add_entries(group, entries);
    return group;
}

/* GLib would read -j4 as two options, and give the next argument to -j. */
static char *spell_out(char *argument)
{
    if (!g_regex_match_simple("^-[nj][0-9]+$", argument, G_REGEX_RAW, 0))
        return argument;
    g_autofree char *spelt = g_strconcat(argument[1] == 'n' ? "--ranks=" : "--jobs=", argument + 2, NULL);
    return (char *)g_intern_string(spelt);
}

bool run_options_parse(RunOptions *options, const Command *command, const GOptionEntry *entries, int argc,
                       char **argv, GError **error)
{
    int n_own = 0;
    for (; n_own < argc && strcmp(argv[n_own], "--") != 0; n_own++)
        argv[n_own] = spell_out(argv[n_own]);
    if (n_own + 1 == argc)
        return error_bad_input(error, "a program must follow '--'");
    options->request.program = n_own < argc ? g_strdupv(argv + n_own + 1) : NULL;
    gboolean no_baseline = FALSE;
    if (!command_parse(command, entries, group_new(options, &no_baseline), &n_own, &argv, error))
        return false;
    options->job.no_baseline = no_baseline;
    bool is_program = n_own > 1 && !g_str_has_suffix(argv[1], ".yaml") &&
                      !g_str_has_suffix(argv[1], ".yml") && g_file_test(argv[1], G_FILE_TEST_IS_REGULAR) &&
                      g_file_test(argv[1], G_FILE_TEST_IS_EXECUTABLE);
    if (n_own > 2 || is_program)
        return error_bad_input(error, "unexpected argument '%s'; a program and its arguments go after '--'",
                               argv[is_program ? 1 : 2]);
    options->request.file = n_own > 1 ? g_strdup(argv[1]) : NULL;
    return true;
}

void run_options_clear(RunOptions *options)
{
    ScenarioRequest *request = &options->request;
    g_free(request->file);
    g_free(request->platform);
    g_free(request->ranks);
    g_free(request->seed);
    g_strfreev(request->program);
    g_strfreev(request->faults);
    g_strfreev(request->settings);
    g_free(options->out);
}

bool run_options_choose_folder(RunOptions *options, const char *label, GError **error)
{
    if (!options->out)
        options->out = folder_make_default(label, error);
    return options->out != NULL;
}
