/* A subcommand of `faultline`. Each has its own file, and a row in commands.def. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    const char *arguments; /* for the usage line */
    const char *summary;
    const char *examples; /* indented lines */
    /* argv[0] is the command's name. Returns the exit status, unless it sets `error`, whose code then is. */
    int (*run)(int argc, char **argv, GError **error);
} Command;

#define COMMAND(name) extern const Command name##_command;
#include "sim/cli/commands.def"
#undef COMMAND

/* Takes the options of `entries` and `group`, either of which may be NULL, out of the arguments, and answers
 * --help. Consumes `group`. Declare text as G_OPTION_ARG_FILENAME, which leaves its bytes alone. */
bool command_parse(const Command *command, const GOptionEntry *entries, GOptionGroup *group, int *argc,
                   char ***argv, GError **error);
