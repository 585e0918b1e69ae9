#include "sim/mpi/process/process.h"
#include "sim/program/elf_file.h"
#include "sim/program/libraries.h"

/* The compiler's own constructor and that of the start-up object. */
enum { N_STANDARD_CONSTRUCTORS = 2 };

/* The compiler's variables, which are the same for every rank. */
#define COMPILER_VARIABLES "^(__dso_handle|__TMC_END__|DW\\.ref\\..*|__cpu_model|__cpu_features2)$"

/* Constructors of the compiler's: to find the processor's features, and for -ffast-math. */
static bool is_harmless_constructor(const ElfSymbol *symbol)
{
    return g_str_equal(symbol->name, "__cpu_indicator_init") || g_str_equal(symbol->name, "set_fast_math");
}

static bool is_mutable(const ElfSymbol *symbol)
{
    static const char *const writable[] = {".data", ".bss", ".ldata", ".lbss", ".tdata", ".tbss", NULL};
    return symbol->is_variable && symbol->section && g_strv_contains(writable, symbol->section);
}

bool program_is_stateless(const char *path)
{
    g_autoptr(ElfFile) elf = elf_open(path);
    if (!elf)
        return false;
    for (guint i = 0; i < elf->needed->len; i++)
        if (!library_is_runtime(elf->needed->pdata[i]))
            return false;
    bool lists_statics = false;
    size_t n_harmless = N_STANDARD_CONSTRUCTORS;
    for (guint i = 0; i < elf->all_symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(elf->all_symbols, ElfSymbol, i);
        n_harmless += is_harmless_constructor(symbol);
        /* Every program has one static of the compiler's, which shows that none was stripped. */
        if (!lists_statics && g_str_has_prefix(symbol->name, "completed."))
            lists_statics = true;
        else if (is_mutable(symbol) && !g_regex_match_simple(COMPILER_VARIABLES, symbol->name, 0, 0))
            return false;
    }
    return lists_statics && elf->n_constructors <= n_harmless;
}
