#include "fault-models/injector.h"

#include "fault-models/injection.h"
#include "fault-models/synthesis/source.h"
#include "sim/base/error.h"

#include <math.h>

enum { MOST_FAULTS = 1000000 };

struct Injector {
    InjectorSetup setup;
    Stage stage;
    SourceSetup source_setup;
    GPtrArray *specs;   /* borrowed, or among the members */
    GPtrArray *members; /* of presets and traces */
    GPtrArray *sources;
    GPtrArray *followers; /* the sources with `after` */
    GPtrArray *injections;
};

typedef struct {
    char text[16];
} SavedKey;

static SavedKey saved_key(guint index)
{
    SavedKey key;
    g_snprintf(key.text, sizeof key.text, "%u", index);
    return key;
}

static void spawn(void *self, const FaultSpec *drawn, Part target)
{
    Injector *injector = self;
    guint index = injector->injections->len;
    if (index == MOST_FAULTS) {
        const JobHooks *job = &injector->setup.hooks->job;
        job->refuse(job->self,
                    "the scenario makes over 1,000,000 faults; raise 'mtbf', or set 'until' or 'limit'");
        return;
    }
    const json_t *saved = json_object_get(injector->setup.saved, saved_key(index).text);
    g_ptr_array_add(injector->injections, injection_new(&injector->stage, (int)index, drawn, target, saved));
}

static void tell_followers(Stage *stage, const Fault *fault)
{
    const GPtrArray *followers = OWNER_OF(stage, Injector, stage)->followers;
    for (guint i = 0; fault->spec->synthesis.id && i < followers->len; i++)
        source_follow(followers->pdata[i], fault->spec->synthesis.id, fault->target);
}

static bool add_source(Injector *injector, const FaultSpec *spec, int entry, int stream, GError **error)
{
    if (!fault_spec_check_leader(spec, injector->setup.specs, error))
        return false;
    Source *source = source_new(&injector->source_setup, spec, entry, stream, error);
    if (!source)
        return false;
    g_ptr_array_add(injector->specs, (void *)spec);
    g_ptr_array_add(injector->sources, source);
    if (spec->synthesis.after)
        g_ptr_array_add(injector->followers, source);
    return true;
}

static bool add_collection(Injector *injector, const FaultSpec *spec, int entry, int stream, GError **error)
{
    gsl_rng *random = random_stream_new(injector->setup.seed, "collection", stream);
    guint first = injector->members->len;
    bool is_valid = spec->model->expand(spec, injector->setup.names, random, injector->members, error);
    for (guint i = first; is_valid && i < injector->members->len; i++) {
        FaultSpec *member = injector->members->pdata[i];
        if (!member->synthesis.id)
            member->synthesis.id = g_strdup(spec->synthesis.id);
        is_valid =
            add_source(injector, member, entry,
                       member->stream == PARAM_UNSET ? source_draw_stream(random) : member->stream, error);
    }
    gsl_rng_free(random);
    return is_valid;
}

static bool add_spec(Injector *injector, const FaultSpec *spec, int entry, GError **error)
{
    int stream = spec->stream == PARAM_UNSET ? entry : spec->stream;
    if (spec->model->expand)
        return add_collection(injector, spec, entry, stream, error);
    return fault_spec_resolve(spec, injector->setup.names, &(Part){0}, error) &&
           add_source(injector, spec, entry, stream, error);
}

Injector *injector_new(const InjectorSetup *setup, GError **error)
{
    Injector *injector = g_new(Injector, 1);
    const json_t *step = json_object_get(setup->saved, "step");
    *injector = (Injector){*setup,
                           {&injector->setup, step ? (int)json_integer_value(step) : -1, g_ptr_array_new(),
                            g_ptr_array_new(), tell_followers},
                           {setup->names, setup->events, setup->seed, spawn, injector},
                           .specs = g_ptr_array_new(),
                           .members = g_ptr_array_new_with_free_func((GDestroyNotify)fault_spec_free),
                           .sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
                           .followers = g_ptr_array_new(),
                           .injections = g_ptr_array_new_with_free_func((GDestroyNotify)injection_free)};
    for (guint i = 0; i < setup->specs->len; i++) {
        if (!add_spec(injector, setup->specs->pdata[i], (int)i, error)) {
            injector_free(injector);
            return NULL;
        }
    }
    return injector;
}

void injector_free(Injector *injector)
{
    g_ptr_array_unref(injector->injections);
    g_ptr_array_unref(injector->followers);
    g_ptr_array_unref(injector->sources);
    g_ptr_array_unref(injector->members);
    g_ptr_array_unref(injector->specs);
    g_ptr_array_unref(injector->stage.awaiting_step);
    g_ptr_array_unref(injector->stage.watching);
    g_free(injector);
}

const GPtrArray *injector_specs(const Injector *injector)
{
    return injector->specs;
}

bool injector_watches_calls(const Injector *injector)
{
    for (guint i = 0; i < injector->specs->len; i++)
        if (fault_spec_watches_calls(injector->specs->pdata[i]))
            return true;
    return false;
}

void injector_watch(Injector *injector, const WatchedCall *call, GArray *tamperings)
{
    stage_watch(&injector->stage, call, tamperings);
}

void injector_reach_step(Injector *injector, int step)
{
    stage_reach_step(&injector->stage, step);
}

void injector_record_hits(const Injector *injector)
{
    for (guint i = 0; i < injector->injections->len; i++)
        injection_record_hits(injector->injections->pdata[i]);
}

json_t *injector_save(const Injector *injector)
{
    json_t *saved = json_pack("{s:i}", "step", injector->stage.step);
    for (guint i = 0; i < injector->injections->len; i++) {
        json_t *state = injection_save(injector->injections->pdata[i]);
        if (state)
            json_object_set_new(saved, saved_key(i).text, state);
    }
    return saved;
}
