#include "sim/cli/command.h"

#include "sim/base/error.h"

bool command_parse(const Command *command, const GOptionEntry *entries, GOptionGroup *group, int *argc,
                   char ***argv, GError **error)
{
    g_autofree char *program = g_strconcat("faultline ", command->name, NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    if (group)
        g_option_context_set_main_group(context, group);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) failure = NULL;
    if (g_option_context_parse(context, argc, argv, &failure))
        return true;
    return error_bad_input(error, "%s; see '%s --help'", failure->message, program);
}
