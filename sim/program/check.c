#include "sim/program/check.h"

#include "sim/base/error.h"
#include "sim/program/elf_file.h"
#include "sim/program/libraries.h"

#include <unistd.h>

#define REBUILD                                                                                         \
    "rebuild it with faultline-cc or faultline-cxx in place of mpicc or mpicxx (make CC=faultline-cc; " \
    "./configure CC=faultline-cc; cmake -DCMAKE_C_COMPILER=faultline-cc)"
#define ONLY_C "only C and C++ programs can be simulated"
#define TRY_LIVE "; `faultline live` runs it on a real MPI"

static bool named_like(const char *path, const char *pattern)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_regex_match_simple(pattern, name, 0, 0);
}

static bool explain_text_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autofree char *start =
        file ? g_strndup(g_mapped_file_get_contents(file), MIN(g_mapped_file_get_length(file), 128)) : NULL;
    if (named_like(path, "\\.(c|cc|cpp|cxx)$"))
        return error_bad_input(error, "%s is source code: build it first, as in `%s -O2 %s -lm -o program`",
                               path, named_like(path, "\\.c$") ? "faultline-cc" : "faultline-cxx", path);
    if (start && g_regex_match_simple("^#!.*python", start, G_REGEX_RAW, 0))
        return error_bad_input(error, "%s is a Python program: " ONLY_C TRY_LIVE, path);
    if (start && g_str_has_prefix(start, "#!"))
        return error_bad_input(
            error, "%s is a script: name the MPI program that it starts, built with faultline-cc", path);
    return error_bad_input(
        error, "%s is not a program: name one that was built with faultline-cc or faultline-cxx", path);
}

static bool check_libraries(const char *path, GError **error)
{
    g_autoptr(GHashTable) libraries = program_libraries(path, NULL, error);
    g_autoptr(GList) names = libraries ? g_hash_table_get_keys(libraries) : NULL;
    for (const GList *name = names; name; name = name->next)
        if (g_regex_match_simple("^libmpi(ch)?\\.so", name->data, 0, 0))
            return error_bad_input(error,
                                   "%s loads another MPI (%s), as `ldd %s` shows: build the library that "
                                   "needs it with faultline-cc too",
                                   path, (char *)name->data, path);
    return libraries != NULL;
}

static bool check_build(const char *path, const ElfFile *elf, GError **error)
{
    if (elf_mentions(elf, "mpi_init_") || elf_mentions(elf, "mpi_init_*_") ||
        elf_mentions(elf, "_gfortran_set_args"))
        return error_bad_input(error, "%s is a Fortran program: " ONLY_C, path);
    const char *other_mpi = elf_needs(elf, "libmpi*.so*");
    if (!elf_mentions(elf, "faultline_rank_main") && other_mpi)
        return error_bad_input(error, "%s was built for another MPI (%s): " REBUILD, path, other_mpi);
    if (!elf_mentions(elf, "faultline_rank_main"))
        return error_bad_input(error, "%s was not built for Faultline: " REBUILD, path);
    if (elf_mentions(elf, "ompi_mpi_*"))
        return error_bad_input(
            error, "parts of %s were compiled for Open MPI: remove its object files and " REBUILD, path);
    if (elf_mentions(elf, "__asan_init") || elf_mentions(elf, "__tsan_init"))
        return error_bad_input(error, "%s needs a process to itself: rebuild it without -fsanitize", path);
    return check_libraries(path, error);
}

bool program_check(const char *path, GError **error)
{
    if (named_like(path, "^python[0-9.]*$|\\.py$"))
        return error_bad_input(error, "%s is a Python program: " ONLY_C TRY_LIVE, path);
    if (named_like(path, "^(mpirun|mpiexec|smpirun|srun)(\\.\\w+)?$"))
        return error_bad_input(
            error, "Faultline starts the ranks itself: leave out %s, as in `faultline run -n 8 -- ./program`",
            path);
    g_autofree char *found =
        g_file_test(path, G_FILE_TEST_EXISTS) ? g_strdup(path) : g_find_program_in_path(path);
    if (!found)
        return error_bad_input(
            error, "there is no program %s: give the path of one, or a name from `faultline list workloads`",
            path);
    if (!g_file_test(found, G_FILE_TEST_IS_REGULAR) || access(found, R_OK) != 0)
        return error_bad_input(error, "%s is not a file that can be read: give the path of a program", path);
    g_autoptr(ElfFile) elf = elf_open(found);
    return elf ? check_build(found, elf, error) : explain_text_file(found, error);
}
