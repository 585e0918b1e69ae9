#include "sim/mpi/messages/shortcuts/recording.h"

#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/shortcuts/data_tape.h"

#include <math.h>

/* Shares of the call's length. Messages meet rarely and briefly on a channel that is this idle. */
#define BUSIEST_CHANNEL 0.03
#define LARGEST_MEAN_ERROR 0.003
#define LARGEST_ERROR 0.01
/* A call that spreads its ranks out starts the next one differently. Contention can feed on that, by a part
 * of the time for which the links between switches are busy. */
#define LARGEST_SPREADING 0.002
#define HARMLESS_TRUNK 0.02

enum { MOST_RECORDINGS = 32, FIRST_LEAPS = 8, MOST_LEAPS_BETWEEN_CHECKS = 256 };

Span visits_span(const Visit *visits, int n_ranks)
{
    Span span = {INFINITY, 0, INFINITY, 0};
    for (const Visit *visit = visits; visit < visits + n_ranks; visit++)
        span = (Span){MIN(span.first_arrival_s, visit->arrived_s), MAX(span.last_arrival_s, visit->ready_s),
                      MIN(span.first_end_s, visit->ended_s), MAX(span.last_end_s, visit->ended_s)};
    return span;
}

static void forget_method(Recording *recording)
{
    recording->method = METHOD_NONE;
    recording->leaps_between_checks = 0;
    g_clear_pointer(&recording->timing, timing_tape_free);
    g_clear_pointer(&recording->samples, g_array_unref);
    g_clear_pointer(&recording->data, g_array_unref);
}

static void recording_free(void *data)
{
    Recording *recording = data;
    forget_method(recording);
    g_free(recording->visits);
    g_free(recording);
}

Recording *recording_for(const Execution *execution)
{
    Team *team = execution->request->comm->team;
    if (!team->recordings)
        team->recordings = g_ptr_array_new_with_free_func(recording_free);
    for (guint i = 0; i < team->recordings->len; i++)
        if (execution_is_like(execution, &((Recording *)team->recordings->pdata[i])->likeness))
            return team->recordings->pdata[i];
    if (team->recordings->len == MOST_RECORDINGS)
        return NULL;
    Recording *recording = g_new0(Recording, 1);
    recording->likeness = likeness_of(execution);
    g_ptr_array_add(team->recordings, recording);
    return recording;
}

void recording_begin(Recording *recording, int n_ranks)
{
    recording->is_watching = true;
    if (!recording->visits)
        recording->visits = g_new0(Visit, n_ranks);
    recording->sent_bytes = recording->n_messages = 0;
    recording->n_fabric_changes = tenants_changes(fabric_flows(world.fabric));
    recording->n_stalls = transport_stalls(world.transport);
}

static bool recurrence_agrees(const Recording *recording, int n_ranks)
{
    double length_s = span_length_s(recording->span);
    if (timing_tape_busy_s(recording->timing) > BUSIEST_CHANNEL * length_s)
        return false;
    g_autofree Visit *foreseen = g_memdup2(recording->visits, n_ranks * sizeof(Visit));
    timing_tape_play(recording->timing, foreseen);
    double sum_s = 0, largest_s = 0;
    for (int rank = 0; rank < n_ranks; rank++) {
        double error_s = fabs(foreseen[rank].ended_s - recording->visits[rank].ended_s);
        sum_s += error_s;
        largest_s = MAX(largest_s, error_s);
    }
    return sum_s / n_ranks <= LARGEST_MEAN_ERROR * length_s && largest_s <= LARGEST_ERROR * length_s;
}

static bool can_replay(const Recording *recording)
{
    Span span = recording->span;
    double arrivals_s = span.last_arrival_s - span.first_arrival_s,
           ends_s = span.last_end_s - span.first_end_s;
    double length_s = span_length_s(span);
    if (!recording->samples || MAX(arrivals_s, ends_s) > ARRIVAL_WINDOW * length_s)
        return false;
    return ends_s <= arrivals_s + LARGEST_SPREADING * length_s ||
           fabric_busiest_s(world.fabric, recording->samples, true) <= HARMLESS_TRUNK * length_s;
}

static Method find_method(Recording *recording, const Execution *any)
{
    if (recording->n_stalls != transport_stalls(world.transport) || !fabric_is_predictable(world.fabric))
        return METHOD_NONE;
    if (!recording->timing)
        recording->timing = timing_tape_new(any);
    Method method = recording->timing && recurrence_agrees(recording, any->call.size) ? METHOD_RECURRENCE
                    : can_replay(recording)                                           ? METHOD_REPLAY
                                                                                      : METHOD_NONE;
    if (method != METHOD_NONE && any->carries && !recording->data)
        recording->data = data_tape_new(&any->call);
    return any->carries && !recording->data ? METHOD_NONE : method;
}

void recording_judge(Recording *recording, const Execution *any)
{
    bool is_new = recording->awaits_judgement;
    recording->awaits_judgement = false;
    if (recording->n_fabric_changes != tenants_changes(fabric_flows(world.fabric))) {
        forget_method(recording);
        return;
    }
    if (!is_new)
        return;
    recording->method = find_method(recording, any);
    if (recording->method == METHOD_NONE) {
        forget_method(recording);
        backoff_lengthen(&recording->backoff);
        return;
    }
    if (recording->leaps_between_checks)
        recording->backoff = (Backoff){0};
    recording->leaps_left = recording->leaps_between_checks =
        CLAMP(4 * recording->leaps_between_checks, FIRST_LEAPS, MOST_LEAPS_BETWEEN_CHECKS);
}
