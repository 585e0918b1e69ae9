#include "fault-models/injector.h"

#include <math.h>

typedef struct {
    Fault fault;
    Injector *injector;
    int index;
    Timer start, end;
} Injection;

struct Injector {
    InjectorSetup setup;
    GPtrArray *injections;
};

static char *target_name(const PartNames *names, Part part)
{
    if (part.kind == PART_RANK)
        return g_strdup_printf("rank%d", part.index);
    return part.kind == PART_FABRIC ? g_strdup("fabric") : names->name(names->self, part);
}

static void append_keys(GString *keys, const Param *params, const void *config)
{
    for (const Param *param = params; param && param->key; param++) {
        if (!param_is_set(param, config))
            continue;
        g_autofree char *value = param_format(param, config);
        g_autofree char *quoted = strpbrk(value, " \t'\"\\#") ? g_shell_quote(value) : g_strdup(value);
        g_string_append_printf(keys, " %s=%s", param->key, quoted);
    }
}

static void start_fault(Timer *timer)
{
    Injection *injection = OWNER_OF(timer, Injection, start);
    const InjectorSetup *setup = &injection->injector->setup;
    const FaultSpec *spec = injection->fault.spec;
    double now_s = setup->events->now_s;

    g_autofree char *target = target_name(setup->names, injection->fault.target);
    g_autoptr(GString) keys = g_string_new(spec->model->name);
    append_keys(keys, fault_spec_params, spec);
    append_keys(keys, spec->model->params, spec->config);
    record(setup->recorder,
           (Record){RECORD_FAULT_START, injection->index, now_s, {0}, spec->model->name, target, keys->str});

    double for_s = isnan(spec->for_s) && spec->model->reboots ? setup->reboot_s : spec->for_s;
    if (!isnan(for_s))
        events_set(setup->events, &injection->end, now_s + for_s);
    spec->model->begin(&injection->fault, setup->hooks);
}

static void end_fault(Timer *timer)
{
    Injection *injection = OWNER_OF(timer, Injection, end);
    const InjectorSetup *setup = &injection->injector->setup;
    record(setup->recorder, (Record){RECORD_FAULT_END, injection->index, setup->events->now_s});
    injection->fault.spec->model->end(&injection->fault, setup->hooks);
}

static void injection_free(void *data)
{
    Injection *injection = data;
    events_cancel(injection->fault.events, &injection->start);
    events_cancel(injection->fault.events, &injection->end);
    gsl_rng_free(injection->fault.random);
    g_free(injection->fault.state);
    g_free(injection);
}

Injector *injector_new(const InjectorSetup *setup, GError **error)
{
    Injector *injector = g_new(Injector, 1);
    *injector = (Injector){*setup, g_ptr_array_new_with_free_func(injection_free)};
    for (guint i = 0; i < setup->specs->len; i++) {
        const FaultSpec *spec = setup->specs->pdata[i];
        Part target;
        if (!fault_spec_resolve(spec, setup->names, &target, error)) {
            injector_free(injector);
            return NULL;
        }
        Injection *injection = g_new(Injection, 1);
        *injection = (Injection){{.spec = spec,
                                  .config = spec->config,
                                  .target = target,
                                  .events = setup->events,
                                  .random = random_stream_new(setup->seed, "fault", i),
                                  .state = g_malloc0(spec->model->state_size)},
                                 injector,
                                 (int)i,
                                 .start = {start_fault, .background = true},
                                 .end = {end_fault}};
        g_ptr_array_add(injector->injections, injection);
        events_set(setup->events, &injection->start, spec->at_s);
    }
    return injector;
}

void injector_free(Injector *injector)
{
    g_ptr_array_unref(injector->injections);
    g_free(injector);
}

void injector_record_hits(const Injector *injector)
{
    for (guint i = 0; i < injector->injections->len; i++) {
        const Injection *injection = injector->injections->pdata[i];
        if (injection->fault.cause.hits)
            record(injector->setup.recorder, (Record){RECORD_FAULT_HITS,
                                                      injection->index,
                                                      injector->setup.events->now_s,
                                                      {(double)injection->fault.cause.hits}});
    }
}
