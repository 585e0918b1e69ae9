#include "sim/program/elf_file.h"

typedef struct {
    const char *bytes;
    size_t size;
    const Elf64_Shdr *sections;
    size_t n_sections, names_section;
} Layout;

/* NULL if the range is not within the file, or not aligned. */
static const void *range(const Layout *layout, uint64_t offset, uint64_t size, size_t alignment)
{
    bool fits = offset <= layout->size && size <= layout->size - offset && offset % alignment == 0;
    return fits ? layout->bytes + offset : NULL;
}

static const char *string_at(const Layout *layout, size_t section, uint64_t offset)
{
    const Elf64_Shdr *table = section < layout->n_sections ? &layout->sections[section] : NULL;
    const char *strings = table ? range(layout, table->sh_offset, table->sh_size, 1) : NULL;
    return strings && offset < table->sh_size && strings[table->sh_size - 1] == '\0' ? strings + offset : "";
}

static void read_symbols(const Layout *layout, const Elf64_Shdr *table, GArray *out)
{
    const Elf64_Sym *symbols = range(layout, table->sh_offset, table->sh_size, sizeof(uint64_t));
    for (size_t i = 1; symbols && i < table->sh_size / sizeof *symbols; i++) {
        int type = ELF64_ST_TYPE(symbols[i].st_info);
        size_t home = symbols[i].st_shndx;
        ElfSymbol symbol = {.name = string_at(layout, table->sh_link, symbols[i].st_name),
                            .is_variable = type == STT_OBJECT || type == STT_TLS};
        if (home != SHN_UNDEF)
            symbol.section = home < layout->n_sections
                                 ? string_at(layout, layout->names_section, layout->sections[home].sh_name)
                                 : "";
        g_array_append_val(out, symbol);
    }
}

static void read_needed(const Layout *layout, const Elf64_Shdr *table, GPtrArray *out)
{
    const Elf64_Dyn *entries = range(layout, table->sh_offset, table->sh_size, sizeof(uint64_t));
    for (size_t i = 0; entries && i < table->sh_size / sizeof *entries; i++)
        if (entries[i].d_tag == DT_NEEDED)
            g_ptr_array_add(out, (char *)string_at(layout, table->sh_link, entries[i].d_un.d_val));
}

ElfFile *elf_open(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file)
        return NULL;
    Layout layout = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    const Elf64_Ehdr *header = range(&layout, 0, sizeof *header, 1);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64)
        return NULL;
    layout.n_sections = header->e_shnum;
    layout.names_section = header->e_shstrndx;
    layout.sections =
        range(&layout, header->e_shoff, layout.n_sections * sizeof(Elf64_Shdr), sizeof(uint64_t));
    if (!layout.sections)
        return NULL;
    ElfFile *elf = g_new(ElfFile, 1);
    *elf = (ElfFile){g_steal_pointer(&file), g_array_new(false, false, sizeof(ElfSymbol)),
                     g_array_new(false, false, sizeof(ElfSymbol)), g_ptr_array_new()};
    for (const Elf64_Shdr *section = layout.sections; section < layout.sections + layout.n_sections;
         section++) {
        if (section->sh_type == SHT_DYNSYM || section->sh_type == SHT_SYMTAB)
            read_symbols(&layout, section,
                         section->sh_type == SHT_DYNSYM ? elf->dynamic_symbols : elf->all_symbols);
        else if (section->sh_type == SHT_DYNAMIC)
            read_needed(&layout, section, elf->needed);
        else if (section->sh_type == SHT_INIT_ARRAY)
            elf->n_constructors += section->sh_size / sizeof(Elf64_Addr);
    }
    return elf;
}

void elf_free(ElfFile *elf)
{
    g_array_unref(elf->dynamic_symbols);
    g_array_unref(elf->all_symbols);
    g_ptr_array_unref(elf->needed);
    g_mapped_file_unref(elf->file);
    g_free(elf);
}

bool elf_mentions(const ElfFile *elf, const char *pattern)
{
    for (guint i = 0; i < elf->dynamic_symbols->len; i++)
        if (g_pattern_match_simple(pattern, g_array_index(elf->dynamic_symbols, ElfSymbol, i).name))
            return true;
    return false;
}

const char *elf_needs(const ElfFile *elf, const char *pattern)
{
    for (guint i = 0; i < elf->needed->len; i++)
        if (g_pattern_match_simple(pattern, elf->needed->pdata[i]))
            return elf->needed->pdata[i];
    return NULL;
}
