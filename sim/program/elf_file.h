/* The parts of a program's file that say how it was built. */
#pragma once

#include <elf.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    const char *section; /* NULL if the symbol is imported */
    bool is_variable;
} ElfSymbol;

/* Its strings point into the mapped file. */
typedef struct {
    GMappedFile *file;
    GArray *dynamic_symbols, *all_symbols; /* ElfSymbol; a stripped file has none of the second */
    GPtrArray *needed;                     /* names of libraries */
    size_t n_constructors;
} ElfFile;

/* NULL if it is not a readable 64-bit ELF file. */
ElfFile *elf_open(const char *path);
void elf_free(ElfFile *elf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfFile, elf_free)

/* Whether a dynamic symbol, its own or imported, matches a pattern with `*`. */
bool elf_mentions(const ElfFile *elf, const char *pattern);

/* The first needed library that matches such a pattern, or NULL. */
const char *elf_needs(const ElfFile *elf, const char *pattern);
