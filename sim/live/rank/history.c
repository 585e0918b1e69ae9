#include "sim/live/rank/history.h"

#include "sim/base/period.h"
#include "sim/live/live.h"
#include "sim/live/rank/session.h"

#include <glib/gstdio.h>
#include <math.h>
#include <zlib.h>

enum { MOST_NOTED = 1 << 22, MOST_SHAPES = 32 };

typedef struct {
    CallKind kind;
    size_t size_bytes;
    uint32_t checksum;
} Shape;

static GMutex lock;
static Shape shapes[MOST_SHAPES];
static int n_shapes_seen;
static GArray *signatures, *times_s;

/* With too many shapes, a new one replaces the oldest. */
static Shape *shape_of(CallKind kind, size_t size_bytes)
{
    for (int i = 0; i < MIN(n_shapes_seen, MOST_SHAPES); i++)
        if (shapes[i].kind == kind && shapes[i].size_bytes == size_bytes)
            return &shapes[i];
    Shape *shape = &shapes[n_shapes_seen++ % MOST_SHAPES];
    *shape = (Shape){kind, size_bytes};
    return shape;
}

void history_note(CallKind kind, size_t size_bytes, const void *result, size_t result_bytes)
{
    g_mutex_lock(&lock);
    if (result && session.scenario->runtime.watch_values)
        shape_of(kind, size_bytes)->checksum = (uint32_t)crc32_z(0, result, result_bytes);
    if (!signatures) {
        signatures = g_array_new(false, false, sizeof(uint32_t));
        times_s = g_array_new(false, false, sizeof(double));
    }
    if (session.shared->rank == 0 && signatures->len < MOST_NOTED) {
        g_array_append_vals(signatures, &(uint32_t){(uint32_t)(size_bytes * CALL_ANY + kind)}, 1);
        g_array_append_vals(times_s, &(double){session_now_s()}, 1);
    }
    g_mutex_unlock(&lock);
}

static bool has_printed_steps(void)
{
    g_autofree char *path = session_path(LIVE_STEP_FILE);
    GStatBuf status;
    return g_stat(path, &status) == 0 && status.st_size > 0;
}

void history_record(void)
{
    for (int i = 0; i < MIN(n_shapes_seen, MOST_SHAPES); i++) {
        g_autofree char *shape = g_strdup_printf("%s/%zu", call_names[shapes[i].kind], shapes[i].size_bytes);
        record(session.recorder,
               (Record){RECORD_FIGURE, 0, session_now_s(), {shapes[i].checksum}, "result_digest", shape});
    }
    if (!signatures || has_printed_steps())
        return;
    g_autoptr(GArray) ends = period_ends((const uint32_t *)(void *)signatures->data, signatures->len);
    for (guint i = 0; i < ends->len; i++)
        record(session.recorder, (Record){RECORD_STEP,
                                          (int)i + 1,
                                          g_array_index(times_s, double, g_array_index(ends, guint, i)),
                                          {NAN, 1}});
}
