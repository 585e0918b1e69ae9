#include "sim/program/libraries.h"

#include "sim/base/error.h"
#include "sim/program/elf_file.h"

#include <dlfcn.h>
#include <sys/auxv.h>

bool library_is_runtime(const char *name)
{
    return g_regex_match_simple(
        "(^|/)(ld-linux[^/]*|lib(faultline|simgrid|c|m|z|mvec|dl|rt|pthread|atomic|gcc_s|gomp|stdc\\+\\+|"
        "gfortran|quadmath|[^/]*blas[^/]*|lapack[^/]*|mkl[^/]*))\\.so[.0-9]*$",
        name, 0, 0);
}

bool library_is_own(const char *path)
{
    return !library_is_runtime(path) && !g_regex_match_simple("^(/usr)?/lib(64)?/", path, 0, 0);
}

static bool needs_only_runtimes(const char *program)
{
    g_autoptr(ElfFile) elf = elf_open(program);
    for (guint i = 0; elf && i < elf->needed->len; i++)
        if (!library_is_runtime(elf->needed->pdata[i]))
            return false;
    return true;
}

GHashTable *program_libraries(const char *program, const char *directory, GError **error)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (needs_only_runtimes(program))
        return g_steal_pointer(&paths);
    Dl_info loader;
    dladdr((void *)getauxval(AT_BASE), &loader);
    g_autofree char *absolute = g_canonicalize_filename(program, directory), *listing = NULL,
                    *complaint = NULL;
    const char *command[] = {loader.dli_fname, "--list", absolute, NULL};
    int status = 0;
    if (!g_spawn_sync(directory, (char **)command, NULL, 0, NULL, NULL, &listing, &complaint, &status, error))
        return NULL;
    if (status != 0) {
        error_bad_input(error, "%s; if it is installed, add its folder to LD_LIBRARY_PATH",
                        g_strstrip(complaint));
        return NULL;
    }
    /* "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)" for one that was linked by its path. */
    g_autoptr(GRegex) line =
        g_regex_new("^\\t(?|(.+) => (.+)|((.*/.+))) \\(0x", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, listing, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 2);
        g_hash_table_insert(paths, g_match_info_fetch(match, 1), g_canonicalize_filename(path, directory));
    }
    return g_steal_pointer(&paths);
}
