#include "sim/base/error.h"
#include "sim/cli/command.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "sim/cli/commands.def"
#undef COMMAND
    NULL,
};

static void print_usage(FILE *stream)
{
    fputs("Faultline simulates MPI programs on InfiniBand fat-trees, under faults.\n\n"
          "Usage: faultline COMMAND [OPTION...]\n\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-12s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'faultline COMMAND --help' gives a command's options and examples.\n", stream);
}

static int dispatch(int argc, char **argv, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)] = {0};
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, argv[0]) == 0)
            return commands[i]->run(argc, argv, error);
        names[i] = commands[i]->name;
    }
    return error_unknown(error, "command", argv[0], names);
}

int main(int argc, char **argv)
{
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    if (argc < 2) {
        print_usage(stderr);
        return ERROR_BAD_INPUT;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_usage(stdout);
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("faultline " FAULTLINE_VERSION);
        return 0;
    }
    g_autoptr(GError) error = NULL;
    int status = dispatch(argc - 1, argv + 1, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error_simulator(&error, "cannot write the standard output: %s", g_strerror(errno));
    if (!error)
        return status;
    fflush(stdout);
    fprintf(stderr, "faultline: %s\n", error->message);
    return error->domain == FAULTLINE_ERROR ? error->code : ERROR_BAD_INPUT;
}
