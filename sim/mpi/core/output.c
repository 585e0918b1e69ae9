/* A rank's lines of output, each recorded at the rank's own time. */
#include "sim/mpi/core/steps.h"
#include "sim/mpi/core/world.h"

typedef struct {
    Action action;
    int step;
    bool is_error;
    char text[];
} Line;

static void record_line(Rank *rank, Action *action)
{
    Line *line = OWNER_OF(action, Line, action);
    steps_reach(line->step);
    record(world.recorder,
           (Record){RECORD_LINE, rank->index, world_now_s(), {line->is_error}, .text = line->text});
    g_free(line);
}

void rank_print(Rank *rank, const char *text, size_t length, bool is_error)
{
    Line *line = g_malloc(sizeof *line + length + 1);
    memcpy(line->text, text, length);
    line->text[length] = '\0';
    line->action.run = record_line;
    line->is_error = is_error;
    line->step = steps_find(line->text);
    rank->step = MAX(rank->step, line->step);
    rank_defer(rank, &line->action);
}
