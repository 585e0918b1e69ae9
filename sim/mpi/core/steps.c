#include "sim/mpi/core/steps.h"

#include "sim/base/error.h"
#include "sim/base/period.h"
#include "sim/mpi/core/disks.h"
#include "sim/mpi/core/world.h"

enum { MOST_NOTED = 1 << 24 };

typedef struct {
    double time_s, sent_bytes;
} Moment;

static GRegex *step_regex;
static int last_step = -1;
static GArray *signatures, *moments;

bool steps_init(const char *pattern, GError **error)
{
    signatures = g_array_new(false, false, sizeof(uint32_t));
    moments = g_array_new(false, false, sizeof(Moment));
    g_autoptr(GError) flaw = NULL;
    step_regex = g_regex_new(pattern, G_REGEX_RAW, 0, &flaw);
    if (!step_regex)
        return error_bad_input(error, "step_pattern: %s", flaw->message);
    if (g_regex_get_capture_count(step_regex) != 1)
        return error_bad_input(error, "step_pattern needs one pair of parentheses, around the step's number");
    return true;
}

int steps_find(const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(step_regex, line, 0, &match))
        return -1;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    guint64 step;
    return digits && g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT, &step, NULL) ? (int)step : -1;
}

void steps_reach(int step)
{
    if (step < 0 || step == last_step)
        return;
    last_step = step;
    disks_record_figures();
    record(world.recorder, (Record){RECORD_STEP, step, world_now_s(), {world.sent_bytes}});
}

int steps_last(void)
{
    return last_step;
}

void steps_note_collective(uint32_t signature)
{
    if (last_step >= 0 || signatures->len == MOST_NOTED)
        return;
    Moment moment = {world_now_s(), world.sent_bytes};
    g_array_append_val(signatures, signature);
    g_array_append_val(moments, moment);
}

void steps_record_inferred(void)
{
    if (last_step >= 0)
        return;
    g_autoptr(GArray) ends = period_ends((const uint32_t *)(void *)signatures->data, signatures->len);
    for (guint i = 0; i < ends->len; i++) {
        const Moment *end = &g_array_index(moments, Moment, g_array_index(ends, guint, i));
        record(world.recorder, (Record){RECORD_STEP, (int)i + 1, end->time_s, {end->sent_bytes, 1}});
    }
}
