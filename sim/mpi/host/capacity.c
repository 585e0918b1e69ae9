#include "sim/mpi/host/capacity.h"

#include "sim/base/error.h"

#include <link.h>
#include <sys/sysinfo.h>

/* The least that a rank takes, measured with a program that only starts and ends. */
#define RANK_BYTES 20e3
enum { GUARD_MAPPINGS = 2, OTHER_MAPPINGS = 2000, KERNEL_DEFAULT_MAPPINGS = 65530 };

typedef struct {
    long mappings;
    double bytes;
} Footprint;

static Footprint footprint_of_copy(const char *path)
{
    Footprint footprint = {0};
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    const char *bytes = g_mapped_file_get_contents(file);
    const ElfW(Ehdr) *header = (const void *)bytes;
    const ElfW(Phdr) *segments = (const void *)(bytes + header->e_phoff);
    for (const ElfW(Phdr) *segment = segments; segment < segments + header->e_phnum; segment++) {
        footprint.mappings += segment->p_type == PT_GNU_RELRO;
        if (segment->p_type != PT_LOAD)
            continue;
        footprint.mappings += 1 + (segment->p_memsz > segment->p_filesz);
        footprint.bytes += (double)segment->p_filesz;
    }
    return footprint;
}

static long most_mappings(void)
{
    g_autofree char *text = NULL;
    return g_file_get_contents("/proc/sys/vm/max_map_count", &text, NULL, NULL) ? strtol(text, NULL, 10)
                                                                                : KERNEL_DEFAULT_MAPPINGS;
}

bool capacity_check(int n_ranks, const char *copied_program, bool *guard_stacks, GError **error)
{
    Footprint copy = copied_program ? footprint_of_copy(copied_program) : (Footprint){0};
    long needed = n_ranks * copy.mappings + OTHER_MAPPINGS;
    long allowed = most_mappings();
    if (needed > allowed)
        return error_bad_input(
            error,
            "%d copies of a program with global variables need %ld memory mappings, and the kernel allows "
            "%ld; use at most %ld ranks, run `sysctl vm.max_map_count=%ld`, or remove the program's "
            "global and static variables",
            n_ranks, needed, allowed, (allowed - OTHER_MAPPINGS) / MAX(copy.mappings, 1), 2 * needed);
    /* The program's own large allocations are mappings too. */
    *guard_stacks = needed + (long)n_ranks * (GUARD_MAPPINGS + 1) <= allowed;

    struct sysinfo machine;
    sysinfo(&machine);
    double memory_bytes = (double)machine.totalram * machine.mem_unit;
    double rank_bytes = RANK_BYTES + copy.bytes;
    if (n_ranks * rank_bytes > memory_bytes)
        return error_bad_input(
            error, "%d ranks need at least %.0f GB, and this machine has %.0f GB; use at most %.0f ranks",
            n_ranks, n_ranks * rank_bytes / 1e9, memory_bytes / 1e9, memory_bytes / rank_bytes);
    return true;
}
