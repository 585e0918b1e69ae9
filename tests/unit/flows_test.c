#include "sim/fabric/flows.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

enum { N_CHANNELS = 24, N_FLOWS = 300 };

typedef struct {
    Flow flow;
    Timer start;
    Flows *flows;
    bool drained;
} Job;

static void note_drained(Flow *flow)
{
    ((Job *)flow)->drained = true;
}

static void start(Timer *timer)
{
    Job *job = OWNER_OF(timer, Job, start);
    flows_start(job->flows, &job->flow);
}

static bool is_bottleneck(const Flows *flows, int channel, const Flow *flow)
{
    int count;
    Flow *const *sharing = flows_on(flows, channel, &count);
    double sum = 0;
    double fastest = 0;
    for (int i = 0; i < count; i++) {
        sum += sharing[i]->bytes_per_s;
        fastest = fmax(fastest, sharing[i]->bytes_per_s);
    }
    double capacity = flows_capacity(flows, channel);
    if (sum > capacity * (1 + 1e-6))
        cr_assert_fail("channel %d carries %g of %g", channel, sum, capacity);
    return sum >= capacity * (1 - 1e-6) && fastest <= flow->bytes_per_s * (1 + 1e-6);
}

/* The definition of max-min fairness (Bertsekas and Gallager, Data Networks, 6.5.2). */
static bool is_fair(const Flows *flows, const Flow *flow)
{
    bool limited = flow->bytes_per_s >= flow->max_bytes_per_s * (1 - 1e-6);
    for (int i = 0; i < flow->path.length; i++)
        limited |= is_bottleneck(flows, flow->path.channels[i], flow);
    return limited && flow->bytes_per_s <= flow->max_bytes_per_s;
}

static void make_job(Job *job, Flows *flows, GRand *random, double *expected_bytes)
{
    *job = (Job){{g_rand_int_range(random, 1, 50), INFINITY, note_drained}, {.fire = start}, flows};
    if (g_rand_int_range(random, 0, 4) == 0)
        job->flow.max_bytes_per_s = g_rand_double_range(random, 1, 10);
    Path *path = &job->flow.path;
    for (int channel = g_rand_int_range(random, 0, N_CHANNELS); channel < N_CHANNELS && path->length < 5;
         channel += g_rand_int_range(random, 1, 9)) {
        path->channels[path->length++] = channel;
        expected_bytes[channel] += job->flow.remaining_bytes;
    }
}

Test(flows, rates_stay_max_min_fair_and_bytes_are_conserved)
{
    for (int seed = 0; seed < 20; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Events *events = events_new();
        Flows *flows = flows_new(events, N_CHANNELS);
        for (int i = 0; i < N_CHANNELS; i++)
            flows_set_capacity(flows, i, 10 * g_rand_int_range(random, 1, 3));
        g_autofree Job *jobs = g_new(Job, N_FLOWS);
        double expected_bytes[N_CHANNELS] = {0};
        for (int i = 0; i < N_FLOWS; i++) {
            make_job(&jobs[i], flows, random, expected_bytes);
            events_set(events, &jobs[i].start, g_rand_int_range(random, 0, 1 + 20 * seed));
        }
        while (isfinite(events_next_s(events))) {
            if (g_rand_int_range(random, 0, 20) == 0)
                flows_set_capacity(flows, g_rand_int_range(random, 0, N_CHANNELS),
                                   g_rand_int_range(random, 5, 30));
            events_run_until(events, events_next_s(events));
            for (int i = 0; i < N_FLOWS; i++)
                if (jobs[i].flow.flows && !is_fair(flows, &jobs[i].flow))
                    cr_assert_fail("seed %d: flow %d has no bottleneck at %g s", seed, i, events->now_s);
        }
        for (int i = 0; i < N_FLOWS; i++)
            cr_assert(jobs[i].drained);
        for (int i = 0; i < N_CHANNELS; i++)
            cr_assert_float_eq(flows_carried_bytes(flows, i), expected_bytes[i], 1e-6);
        flows_free(flows);
        events_free(events);
    }
}

enum { N_SENDERS = 400, SINK = N_SENDERS, N_GROUPS = 8, N_INCAST_CHANNELS = SINK + 1 + N_GROUPS };

/* The max-min rates of the running jobs, by raising all together until each meets a limit. */
static void fill_progressively(const Job *jobs, const double *left_bytes, const Flows *flows, double *rates)
{
    double spare[N_INCAST_CHANNELS];
    bool is_open[N_SENDERS];
    for (int channel = 0; channel < N_INCAST_CHANNELS; channel++)
        spare[channel] = flows_capacity(flows, channel);
    for (int i = 0; i < N_SENDERS; i++) {
        is_open[i] = left_bytes[i] > 0;
        rates[i] = 0;
    }
    for (;;) {
        int n_open[N_INCAST_CHANNELS] = {0};
        double rise = INFINITY;
        for (int i = 0; i < N_SENDERS; i++) {
            for (int hop = 0; is_open[i] && hop < jobs[i].flow.path.length; hop++) {
                int channel = jobs[i].flow.path.channels[hop];
                rise = fmin(fmin(rise, spare[channel] / ++n_open[channel]),
                            jobs[i].flow.max_bytes_per_s - rates[i]);
            }
        }
        if (isinf(rise))
            return;
        for (int channel = 0; channel < N_INCAST_CHANNELS; channel++)
            spare[channel] -= rise * n_open[channel];
        for (int i = 0; i < N_SENDERS; i++) {
            rates[i] += is_open[i] ? rise : 0;
            is_open[i] &= rates[i] < jobs[i].flow.max_bytes_per_s - 1e-12;
            for (int hop = 0; hop < jobs[i].flow.path.length; hop++)
                is_open[i] &= spare[jobs[i].flow.path.channels[hop]] > 1e-10;
        }
    }
}

/* Now and then a flow passes the sink by, has a limit of its own, or a channel changes. */
Test(flows, an_incast_drains_as_progressive_filling_says)
{
    int n_pooled = 0;
    for (int seed = 0; seed < 6; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Events *events = events_new();
        Flows *flows = flows_new(events, N_INCAST_CHANNELS);
        for (int i = 0; i < N_INCAST_CHANNELS; i++)
            flows_set_capacity(flows, i, 100);
        g_autofree Job *jobs = g_new(Job, N_SENDERS);
        double left_bytes[N_SENDERS] = {0}, rates[N_SENDERS] = {0};
        for (int i = 0; i < N_SENDERS; i++) {
            bool is_odd = g_rand_int_range(random, 0, 200) < seed;
            jobs[i] = (Job){{g_rand_int_range(random, 20, 50), is_odd && i % 2 ? 0.7 : INFINITY, note_drained,
                             .path = {is_odd && i % 2 == 0 ? 2 : 3, {i, SINK + 1 + i % N_GROUPS, SINK}}},
                            {.fire = start},
                            flows};
            events_set(events, &jobs[i].start, g_rand_double_range(random, 0, 30));
        }
        while (isfinite(events_next_s(events))) {
            double before_s = events->now_s;
            events_run_until(events, events_next_s(events));
            if (g_rand_int_range(random, 0, 500) < seed)
                flows_set_capacity(flows, g_rand_int_range(random, SINK, N_INCAST_CHANNELS),
                                   g_rand_int_range(random, 10, 200));
            for (int i = 0; i < N_SENDERS; i++) {
                left_bytes[i] -= rates[i] * (events->now_s - before_s);
                if (jobs[i].flow.flows && rates[i] == 0)
                    left_bytes[i] = jobs[i].flow.started_bytes;
                if (rates[i] > 0 && (jobs[i].drained ? fabs(left_bytes[i]) : -left_bytes[i]) > 1e-5)
                    cr_assert_fail("seed %d: flow %d is off by %g bytes", seed, i, left_bytes[i]);
                left_bytes[i] = jobs[i].flow.flows ? fmax(left_bytes[i], 1e-12) : 0;
                n_pooled += jobs[i].flow.pool != NULL;
            }
            fill_progressively(jobs, left_bytes, flows, rates);
        }
        for (int i = 0; i < N_SENDERS; i++)
            cr_assert_float_eq(flows_carried_bytes(flows, i), jobs[i].flow.started_bytes, 1e-6);
        flows_free(flows);
        events_free(events);
    }
    cr_assert_gt(n_pooled, 100000);
}

Test(flows, two_flows_share_a_channel_until_the_shorter_ends)
{
    Events *events = events_new();
    Flows *flows = flows_new(events, 1);
    flows_set_capacity(flows, 0, 10);
    Job jobs[] = {{{10, INFINITY, note_drained, .path = {1}}}, {{30, INFINITY, note_drained, .path = {1}}}};
    flows_start(flows, &jobs[0].flow);
    flows_start(flows, &jobs[1].flow);
    for (int i = 0; i < 2; i++) {
        while (!jobs[i].drained)
            events_step(events);
        cr_assert_float_eq(events->now_s, i ? 4 : 2, 1e-12);
    }
    flows_free(flows);
    events_free(events);
}
