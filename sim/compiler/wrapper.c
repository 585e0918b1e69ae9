/* faultline-cc and faultline-cxx: the system's compiler, with the flags that make a program loadable once
 * for each rank. */
#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static const char *const stops_before_linking[] = {"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only",
                                                   NULL};

/* These would make a program that cannot be loaded, or bring in a second MPI. */
static const char *const dropped[] = {"-static", "-static-pie", "-no-pie",  "-lmpi",
                                      "-lmpich", "-lmpi_cxx",   "-lmpicxx", NULL};

/* Faultline replaces functions of these, so its library goes before them. */
static const char *const linked_last[] = {"-lc", "-lstdc++", "-lgomp", NULL};

typedef struct {
    const char *compiler;
    char *prefix;
    GPtrArray *words;
} Command;

static void add(Command *command, const char *word)
{
    g_ptr_array_add(command->words, g_strdup(word));
}

static void add_compile_flags(Command *command, const char *position_independent)
{
    add(command, position_independent);
    /* GCC would otherwise have all ranks share the statics of inline functions. */
    if (!strstr(command->compiler, "clang"))
        add(command, "-fno-gnu-unique");
}

static void add_list(Command *command, const char *list)
{
    g_auto(GStrv) words = g_strsplit(list, ":", -1);
    for (char **word = words; *word; word++)
        add(command, *word);
}

static void add_includes(Command *command)
{
    g_ptr_array_add(command->words, g_strdup_printf("-I%s/include/faultline", command->prefix));
    add_list(command, SIMGRID_COMPILE_FLAGS);
}

/* Only an executable's entry point calls __libc_start_main, so only a program draws in the start-up object.
 */
static void add_libraries(Command *command)
{
    g_autofree char *folder = g_build_filename(command->prefix, "lib", "faultline", NULL);
    g_ptr_array_add(
        command->words,
        g_strdup_printf("-Wl,-rpath,%s,%s/libfaultline-start.a,--wrap=__libc_start_main", folder, folder));
    g_ptr_array_add(command->words, g_strconcat("-L", folder, NULL));
    add(command, "-lfaultline");
    add_list(command, SIMGRID_LINK_FLAGS);
}

/* Only the linker hears -shared, so the compiler still adds the entry point of an executable. The -z options
 * halve the memory mappings of each rank, of which the kernel allows few. */
static void add_program_flags(Command *command)
{
    add(command, "-Wl,-shared,-Bsymbolic,--no-undefined,-z,norelro,-z,noseparate-code");
}

static bool any_of(char *const *arguments, const char *const *options)
{
    for (; *arguments; arguments++)
        if (g_strv_contains(options, *arguments))
            return true;
    return false;
}

static bool has_input(char *const *arguments)
{
    for (; *arguments; arguments++)
        if (**arguments != '-' || g_str_equal(*arguments, "-"))
            return true;
    return false;
}

static const char *const shows_command[] = {"-show", "-showme", "--showme", "-link-info", NULL};

static void add_whole_command(Command *command, char *const *arguments)
{
    bool links = (has_input(arguments) || any_of(arguments, shows_command)) &&
                 !any_of(arguments, stops_before_linking);
    add(command, command->compiler);
    add_includes(command);
    for (char *const *argument = arguments; *argument; argument++)
        if (!g_strv_contains(dropped, *argument) && !g_strv_contains(shows_command, *argument) &&
            !g_strv_contains(linked_last, *argument))
            add(command, *argument);
    if (links)
        add_libraries(command);
    for (char *const *argument = arguments; *argument; argument++)
        if (g_strv_contains(linked_last, *argument))
            add(command, *argument);
    add_compile_flags(command, "-fPIC");
    if (links && !any_of(arguments, (const char *const[]){"-shared", NULL}))
        add_program_flags(command);
}

/* Answers the questions that build systems put to an MPI's compiler; false if `option` is none. */
static bool add_answer(Command *command, const char *option)
{
    if (g_str_equal(option, "--showme:compile")) {
        add_includes(command);
        add_compile_flags(command, "-fPIC");
    } else if (g_str_equal(option, "--showme:link")) {
        add_libraries(command);
        add_program_flags(command);
    } else if (g_str_equal(option, "-compile-info")) {
        /* CMake's FindMPI asks this. It discards a plain -fPIC but keeps a generator expression. */
        add(command, command->compiler);
        add_includes(command);
        add_compile_flags(command, "-f$<1:PIC>");
    }
    return command->words->len > 0;
}

int main(int argc, char **argv)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", self);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    const char *chosen = g_getenv(COMPILER_VARIABLE);
    Command command = {.compiler = chosen ? chosen : DEFAULT_COMPILER, .prefix = prefix, .words = words};

    bool answered = argc == 2 && add_answer(&command, argv[1]);
    if (!answered)
        add_whole_command(&command, argv + 1);
    g_ptr_array_add(words, NULL);
    if (answered || any_of(argv + 1, shows_command)) {
        g_autofree char *line = g_strjoinv(" ", (char **)words->pdata);
        puts(line);
        return 0;
    }
    execvp(command.compiler, (char **)words->pdata);
    fprintf(stderr, "%s: cannot run %s: %s; install it, or name another compiler in " COMPILER_VARIABLE "\n",
            argv[0], command.compiler, g_strerror(errno));
    return 127;
}
