/* Every function in mpi.h is accounted for, and the header suits any program. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <glib.h>

#define CC BUILD_DIR "/bin/faultline-cc"
#define CXX BUILD_DIR "/bin/faultline-cxx"

TestSuite(mpi_header, .init = scratch_enter, .fini = scratch_leave);

/* The pattern's first group, wherever it matches. */
static GHashTable *names_in(const char *text, const char *pattern)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    GMatchInfo *match;
    for (g_regex_match(g_regex_new(pattern, 0, 0, NULL), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(names, g_match_info_fetch(match, 1));
    return names;
}

static GList *declared_functions(void)
{
    write_file("empty.c", "#include <mpi.h>\n");
    GHashTable *names = names_in(RUN(CC, "-E", "empty.c").out, "\\bP(MPI_\\w+) *\\(");
    cr_assert_gt(g_hash_table_size(names), 380);
    return g_hash_table_get_keys(names);
}

static GHashTable *refused_functions(void)
{
    return names_in(read_file(SOURCE_DIR "/sim/mpi/comm/refused_calls.c"), "REFUSE\\((MPI_\\w+)\\)");
}

/* SMPI's own function would misread our handles or bypass the fabric, but for these local ones. */
Test(mpi_header, only_harmless_functions_are_left_to_smpi)
{
    const char *harmless = "^MPI_(Info_\\w+|Alloc_mem|Free_mem|Dims_create|Get_version)$";
    GHashTable *ours = names_in(
        RUN("nm", "-D", "--defined-only", BUILD_DIR "/lib/faultline/libfaultline.so").out, " (MPI_\\w+)");
    for (const GList *name = declared_functions(); name; name = name->next)
        cr_expect(g_hash_table_contains(ours, name->data) || g_regex_match_simple(harmless, name->data, 0, 0),
                  "%s falls through to SMPI", (char *)name->data);
}

Test(mpi_header, the_manual_lists_what_is_refused)
{
    GHashTable *listed = names_in(read_file(SOURCE_DIR "/docs/mpi.md"), "`(MPI_\\w+)`");
    for (const GList *name = g_hash_table_get_keys(refused_functions()); name; name = name->next)
        cr_expect(g_hash_table_contains(listed, name->data), "%s is not listed", (char *)name->data);
}

Test(mpi_header, the_portable_suite_calls_every_function)
{
    /* Open MPI has dropped MPI-1's names and has macros for addresses. The other answers differ between
     * libraries, or end the program. */
    const char *incomparable =
        "^MPI_(Address|Errhandler_(create|get|set)|Type_(extent|hindexed|hvector|lb|struct|ub)|"
        "Aint_(add|diff)|Abort|Get_library_version|Get_processor_name)$";
    GHashTable *called =
        names_in(RUN("sh", "-c", "nm -u \"$0\"mpi_*.openmpi", TEST_PROGRAM("")).out, " (MPI_\\w+)");
    GHashTable *refused = refused_functions();
    for (const GList *name = declared_functions(); name; name = name->next)
        cr_expect(g_hash_table_contains(called, name->data) || g_hash_table_contains(refused, name->data) ||
                      g_regex_match_simple(incomparable, name->data, 0, 0),
                  "%s is never called", (char *)name->data);
}

Test(mpi_header, it_is_valid_in_old_and_strict_dialects_and_brings_no_other_names)
{
    const char *source = "#include <mpi.h>\n"
                         "static int pipe, select;\n"
                         "static MPI_Comm comm = MPI_COMM_WORLD;\n"
                         "static MPI_Datatype type = MPI_CXX_BOOL;\n"
                         "int main(void) { return PMPI_Bcast(&pipe, 1, type, select, comm); }\n";
    write_file("old.c", source);
    write_file("old.cpp", source);
    const char *builds[][3] = {{CC, "-std=c89", "old.c"},
                               {CC, "-std=c99", "old.c"},
                               {CC, "-std=c2x", "old.c"},
                               {CXX, "-std=c++98", "old.cpp"},
                               {CXX, "-std=c++20", "old.cpp"}};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++)
        assert_status(RUN(builds[i][0], builds[i][1], "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-c",
                          builds[i][2]),
                      0);
}
