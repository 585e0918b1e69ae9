#include "sim/mpi/faults/census.h"

#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/world.h"

#include <dlfcn.h>
#include <execinfo.h>

enum { DEEPEST_STACK = 64, MOST_CALLS = 5000000 };

/* The return addresses in the program, innermost first, as offsets into its file. */
static void append_stack(GString *row)
{
    void *frames[DEEPEST_STACK];
    int depth = backtrace(frames, DEEPEST_STACK);
    Dl_info ours, place;
    dladdr(frames[0], &ours);
    const char *separator = "";
    for (int i = 1; i < depth && dladdr(frames[i], &place); i++) {
        if (place.dli_fbase == ours.dli_fbase && *separator)
            return;
        if (place.dli_fbase == ours.dli_fbase)
            continue;
        g_string_append_printf(row, "%s%#tx", separator, (char *)frames[i] - (char *)place.dli_fbase);
        separator = "<";
    }
}

static void append_openings(GString *row, unsigned traits)
{
    gsize start = row->len;
    if (traits & HAS_INPUT)
        g_string_append(row, " send");
    if (traits & HAS_OUTPUT)
        g_string_append(row, " receive");
    for (int i = 0; i < N_ARGUMENTS; i++)
        if (traits & HAS_ARGUMENT(i))
            g_string_append_printf(row, " %s", argument_names[i]);
    g_string_erase(row, (gssize)start, row->len > start);
}

void census_note(const WatchedCall *call)
{
    static int(*counts)[CALL_ANY]; /* by rank */
    static int n_rows;
    if (!counts) {
        counts = g_malloc0_n(world.n_ranks, sizeof *counts);
        record(world.recorder,
               (Record){RECORD_COLUMNS, .name = "calls",
                        .text = "rank\tcall\tnth\tsize_bytes\telement_bytes\topen_to\tstack"});
    }
    if (++n_rows > MOST_CALLS)
        ending_now(ENDING_REFUSED, "",
                   "the program makes over 5,000,000 calls, too many to list; shorten its run");
    g_autoptr(GString) row = g_string_new(NULL);
    g_string_printf(row, "%d\t%s\t%d\t%zu\t%zu\t", call->rank, call_names[call->kind],
                    ++counts[call->rank][call->kind], call->size_bytes, call->element_bytes);
    append_openings(row, call->traits);
    g_string_append_c(row, '\t');
    if (call->traits & IS_ENTERED)
        append_stack(row);
    record(world.recorder, (Record){RECORD_ROW, .time_s = world_now_s(), .name = "calls", .text = row->str});
}
