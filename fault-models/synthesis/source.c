#include "fault-models/synthesis/source.h"

#include "fault-models/synthesis/arrivals.h"
#include "fault-models/synthesis/targets.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { FIRST_DRAWN_STREAM = 1 << 24 };

typedef struct {
    Timer timer;
    Source *source;
} Clock;

struct Source {
    const SourceSetup *setup;
    const FaultSpec *spec;
    int entry;
    Targets *targets;
    gsl_rng *random;
    double mean_s;
    Clock *clocks; /* one, or one for each target */
    int n_clocks;
    int n_arrivals;
};

int source_draw_stream(gsl_rng *random)
{
    return FIRST_DRAWN_STREAM + (int)gsl_rng_uniform_int(random, G_MAXINT - FIRST_DRAWN_STREAM);
}

static bool happens(const Source *source, double chance)
{
    return isnan(chance) || gsl_ran_bernoulli(source->random, chance);
}

static void spawn(const Source *source, FaultSpec *drawn, int stream, Part target)
{
    drawn->stream = stream;
    drawn->entry = source->entry;
    source->setup->spawn(source->setup->self, drawn, target);
}

/* Neighbours fail together, and are mended together. */
static void strike(const Source *source, Part target, double at_s)
{
    const Synthesis *synthesis = &source->spec->synthesis;
    FaultSpec drawn = *source->spec;
    drawn.at_s = at_s;
    drawn.for_s = arrivals_draw_length_s(synthesis, drawn.for_s, source->random);
    spawn(source, &drawn, source_draw_stream(source->random), target);
    if (synthesis->together == PARAM_UNSET)
        return;
    g_autoptr(Targets) neighbours = targets_beside(source->setup->names, synthesis, target);
    for (int i = 0; i < neighbours->count; i++)
        if (happens(source, synthesis->together_chance))
            spawn(source, &drawn, source_draw_stream(source->random), targets_at(neighbours, i));
}

/* Strikes `n_wanted` distinct targets, by Knuth's selection sampling unless one is enough. */
static void arrive(Source *source, const Targets *targets, int n_wanted, double at_s)
{
    const Synthesis *synthesis = &source->spec->synthesis;
    if (!targets->count || !happens(source, synthesis->chance))
        return;
    source->n_arrivals++;
    if (synthesis->pick != PARAM_UNSET)
        n_wanted = MIN(synthesis->pick, targets->count);
    if (n_wanted == 1) {
        strike(source, targets_at(targets, (int)gsl_rng_uniform_int(source->random, targets->count)), at_s);
        return;
    }
    for (int i = 0; n_wanted > 0; i++) {
        if ((int)gsl_rng_uniform_int(source->random, targets->count - i) >= n_wanted)
            continue;
        strike(source, targets_at(targets, i), at_s);
        n_wanted--;
    }
}

static bool is_over(const Source *source, double time_s)
{
    const Synthesis *synthesis = &source->spec->synthesis;
    return time_s > synthesis->until_s ||
           (synthesis->limit != PARAM_UNSET && source->n_arrivals >= synthesis->limit);
}

static void tick(Timer *timer)
{
    Clock *clock = OWNER_OF(timer, Clock, timer);
    Source *source = clock->source;
    Events *events = source->setup->events;
    if (is_over(source, events->now_s))
        return;
    Part own = targets_at(source->targets, (int)(clock - source->clocks));
    arrive(source, source->n_clocks > 1 ? &(Targets){own.kind, 1, &own.index} : source->targets, 1,
           events->now_s);
    events_set(events, timer,
               events->now_s + arrivals_draw_gap_s(&source->spec->synthesis, source->mean_s, source->random));
}

/* Poisson processes add up to one; the others need a clock for each target. */
static void start_clocks(Source *source)
{
    const Synthesis *synthesis = &source->spec->synthesis;
    bool is_each = isnan(synthesis->mtbf_s);
    bool adds_up = synthesis->arrival == PARAM_UNSET || synthesis->arrival == ARRIVAL_POISSON;
    source->mean_s =
        is_each ? synthesis->mtbf_each_s / (adds_up ? source->targets->count : 1) : synthesis->mtbf_s;
    source->n_clocks = is_each && !adds_up ? source->targets->count : 1;
    source->clocks = g_new(Clock, source->n_clocks);
    for (int i = 0; i < source->n_clocks; i++) {
        source->clocks[i] = (Clock){{tick, .background = true, .upsets = true}, source};
        events_set(source->setup->events, &source->clocks[i].timer,
                   source->spec->at_s + arrivals_draw_first_s(synthesis, source->mean_s, source->random));
    }
}

static bool is_single(const Source *source)
{
    const Synthesis *synthesis = &source->spec->synthesis;
    return source->targets->count == 1 && synthesis->repair == PARAM_UNSET && isnan(synthesis->chance) &&
           synthesis->together == PARAM_UNSET;
}

static int default_pick(const Targets *targets)
{
    return targets->is_drawn ? 1 : targets->count;
}

Source *source_new(const SourceSetup *setup, const FaultSpec *spec, int entry, int stream, GError **error)
{
    Targets *targets = targets_new(spec, setup->names, error);
    if (!targets)
        return NULL;
    Source *source = g_new(Source, 1);
    *source = (Source){setup, spec, entry, targets, random_stream_new(setup->seed, "arrivals", stream)};
    if (spec->synthesis.after)
        return source;
    if (!isnan(spec->synthesis.mtbf_s) || !isnan(spec->synthesis.mtbf_each_s)) {
        start_clocks(source);
    } else if (is_single(source)) {
        FaultSpec drawn = *spec;
        spawn(source, &drawn, stream, targets_at(targets, 0));
    } else {
        arrive(source, targets, default_pick(targets), spec->at_s);
    }
    return source;
}

void source_follow(Source *source, const char *id, Part target)
{
    const FaultSpec *spec = source->spec;
    double at_s = source->setup->events->now_s + (isnan(spec->synthesis.lag_s) ? 0 : spec->synthesis.lag_s);
    if (g_strcmp0(spec->synthesis.after, id) != 0 || at_s < spec->at_s || is_over(source, at_s))
        return;
    g_autoptr(Targets) near = source->targets->is_inherited
                                  ? targets_at_place_of(source->setup->names, source->targets->kind, target)
                                  : NULL;
    arrive(source, near ? near : source->targets, default_pick(source->targets), at_s);
}

void source_free(Source *source)
{
    for (int i = 0; i < source->n_clocks; i++)
        events_cancel(source->setup->events, &source->clocks[i].timer);
    g_free(source->clocks);
    gsl_rng_free(source->random);
    targets_free(source->targets);
    g_free(source);
}
