#include "tests/unit/fabric_rig.h"

#include <criterion/criterion.h>

static void log_record(Recorder *recorder, const Record *item)
{
    Rig *rig = OWNER_OF(recorder, Rig, recorder);
    rig->n_rows += item->kind == RECORD_ROW;
    if (item->kind == RECORD_EVENT)
        g_string_append_printf(rig->log, "%.3f %s %s\n", item->time_s, item->name, item->target);
}

static Rig *build_platform(const char *settings, int n_ranks, GError **error)
{
    Rig *rig = g_new0(Rig, 1);
    params_init(platform_params, &rig->config);
    g_auto(GStrv) words = g_strsplit(settings, " ", -1);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        cr_assert(param_set(params_find(platform_params, pair[0]), &rig->config, pair[1], NULL), "%s", *word);
    }
    rig->platform = platform_new(&rig->config, n_ranks, 1, error);
    return rig;
}

Rig *rig_new(const char *settings, int n_ranks)
{
    GError *error = NULL;
    Rig *rig = build_platform(settings, n_ranks, &error);
    cr_assert_null(error, "%s: %s", settings, error ? error->message : "");
    rig->recorder.write = log_record;
    rig->log = g_string_new("");
    rig->events = events_new();
    rig->fabric = fabric_new(rig->platform, rig->events, &rig->recorder);
    return rig;
}

char *rig_refusal(const char *settings, int n_ranks)
{
    GError *error = NULL;
    build_platform(settings, n_ranks, &error);
    cr_assert_not_null(error, "%s is accepted", settings);
    return error->message;
}

Part rig_find(const Rig *rig, PartKind kind, const char *name)
{
    Part part;
    cr_assert(platform_find(rig->platform, kind, name, &part, NULL), "there is no %s", name);
    return part;
}

void rig_impair(Rig *rig, Cause *cause, PartKind kind, const char *name, Impairment impairment)
{
    FabricHooks hooks = fabric_hooks(rig->fabric);
    hooks.impair(hooks.self, cause, rig_find(rig, kind, name), &impairment);
}

void rig_mend(Rig *rig, Cause *cause)
{
    FabricHooks hooks = fabric_hooks(rig->fabric);
    hooks.mend(hooks.self, cause);
}

char *rig_route(Rig *rig, int from, int to, int rail)
{
    Path path;
    bool arrives = fabric_route(rig->fabric, (Endpoint){from, 0, rail}, (Endpoint){to, 0, rail}, &path);
    GString *text = g_string_new("");
    for (int i = 0; i < path.length; i++) {
        g_autofree char *name = fabric_channel_name(rig->fabric, path.channels[i]);
        g_string_append_printf(text, "%s%s", i ? " " : "", name);
    }
    return g_string_free(g_string_append(text, arrives ? "" : " lost"), false);
}
