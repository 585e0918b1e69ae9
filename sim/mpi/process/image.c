#include "sim/mpi/process/image.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

typedef ElfW(Rela) Relocation;

Image *image_at(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

bool image_is_simgrid(const void *address)
{
    static struct dl_find_object simgrid;
    if (!simgrid.dlfo_map_end)
        _dl_find_object(dlsym(RTLD_NEXT, "smpi_main"), &simgrid);
    return (uintptr_t)address >= (uintptr_t)simgrid.dlfo_map_start &&
           (uintptr_t)address < (uintptr_t)simgrid.dlfo_map_end;
}

static ElfW(Addr) dynamic_entry(const Image *image, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = image->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_ptr;
    return 0;
}

/* Calls `visit` for each reference to an imported symbol with this prefix, and counts them. */
static int each_import(const Image *image, const char *prefix, void (*visit)(const char *name, void **slot))
{
    static const ElfW(Sxword) tables[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_entry(image, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(image, DT_STRTAB);
    size_t prefix_length = strlen(prefix);
    int count = 0;
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        const Relocation *table = (const Relocation *)dynamic_entry(image, tables[t][0]);
        size_t length = dynamic_entry(image, tables[t][1]) / sizeof *table;
        for (size_t i = 0; i < length; i++) {
            const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
            if (symbol->st_shndx != SHN_UNDEF || strncmp(names + symbol->st_name, prefix, prefix_length) != 0)
                continue;
            count++;
            if (visit)
                visit(names + symbol->st_name, (void **)(image->l_addr + table[i].r_offset));
        }
    }
    return count;
}

bool image_imports(const Image *image, const char *prefix)
{
    return each_import(image, prefix, NULL) > 0;
}

static void redirect(const char *name, void **slot)
{
    /* The engine's own scope, which leaves out any MPI_X of the program's. */
    void *function = dlsym(RTLD_DEFAULT, name + 1);
    if (!function)
        return;
    uintptr_t page_size = (uintptr_t)getpagesize();
    mprotect((void *)((uintptr_t)slot & ~(page_size - 1)), page_size, PROT_READ | PROT_WRITE);
    *slot = function;
}

void image_redirect_pmpi(const Image *image)
{
    each_import(image, "PMPI_", redirect);
}

void image_run_destructors(const Image *image)
{
    void (**destructors)(void) = (void (**)(void))(image->l_addr + dynamic_entry(image, DT_FINI_ARRAY));
    for (size_t i = dynamic_entry(image, DT_FINI_ARRAYSZ) / sizeof *destructors; i > 0; i--)
        destructors[i - 1]();
}
