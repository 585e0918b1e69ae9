#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/cli/command.h"
#include "sim/fabric/topology/topology.h"
#include "sim/fabric/views/export.h"
#include "sim/fabric/views/summary.h"
#include "sim/scenario/scenario.h"

#include <string.h>

enum { MOST_ROUTES = 1 << 18 };

typedef struct {
    gboolean json;
    char *format, *from, *to, *out_path;
    GStrv settings;
} Options;

static void options_clear(Options *options)
{
    g_free(options->format);
    g_free(options->from);
    g_free(options->to);
    g_free(options->out_path);
    g_strfreev(options->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static void append_json(json_t *value, size_t flags, GString *out)
{
    char *text = json_dumps(value, flags | JSON_REAL_PRECISION(12));
    g_string_append(out, text);
    free(text);
    json_decref(value);
}

static bool show(const Platform *platform, const Options *options, GString *out, GError **error G_GNUC_UNUSED)
{
    if (!options->json) {
        summary_draw(platform, out);
        return true;
    }
    append_json(summary_counts(platform), JSON_INDENT(2), out);
    g_string_append_c(out, '\n');
    return true;
}

static void append_route_line(json_t *route, GString *out)
{
    g_string_append(out, json_string_value(json_object_get(route, "from")));
    size_t i;
    json_t *name;
    json_array_foreach(json_object_get(route, "switches"), i, name)
    {
        g_string_append_printf(out, " -> %s[%d]", json_string_value(name),
                               (int)json_integer_value(json_array_get(json_object_get(route, "ports"), i)));
    }
    const char *to = json_string_value(json_object_get(route, "to"));
    g_autofree char *rate =
        quantity_describe(QUANTITY_RATE, json_number_value(json_object_get(route, "bytes_per_s")));
    g_autofree char *latency =
        quantity_describe(QUANTITY_TIME, json_number_value(json_object_get(route, "latency_s")));
    if (json_is_true(json_object_get(route, "arrives")))
        g_string_append_printf(out, " -> %s  (%s, %s)\n", to, rate, latency);
    else
        g_string_append_printf(out, " has no route to %s\n", to);
    json_decref(route);
}

/* The named adapter, or else the first of each node. */
static bool find_ends(const Platform *platform, const char *name, GArray *hcas, GError **error)
{
    Part part;
    if (name && !platform_find(platform, PART_HCA, name, &part, error))
        return false;
    int n_nodes = 1;
    const int *nodes = name ? NULL : platform_spare_nodes(platform, &n_nodes);
    for (int i = 0; i < n_nodes; i++)
        g_array_append_vals(hcas,
                            name ? &part.index : &platform_topology(platform)->nodes[nodes[i]].first_hca, 1);
    return true;
}

static bool routes(const Platform *platform, const Options *options, GString *out, GError **error)
{
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) destinations = g_array_new(false, false, sizeof(int));
    if (!find_ends(platform, options->from, sources, error) ||
        !find_ends(platform, options->to, destinations, error))
        return false;
    guint64 n_pairs = (guint64)sources->len * destinations->len;
    if (n_pairs > MOST_ROUTES)
        return error_bad_input(error, "there are over %d pairs of nodes; name a source, or both ends",
                               MOST_ROUTES);
    g_string_append(out, options->json ? "[" : "");
    for (guint pair = 0; pair < n_pairs; pair++) {
        int from = g_array_index(sources, int, pair / destinations->len);
        int to = g_array_index(destinations, int, pair % destinations->len);
        if (from != to && options->json)
            append_json(summary_route(platform, from, to), 0,
                        g_string_append(out, out->len > 1 ? ",\n" : "\n"));
        else if (from != to)
            append_route_line(summary_route(platform, from, to), out);
    }
    g_string_append(out, options->json ? "\n]\n" : "");
    return true;
}

static bool export(const Platform *platform, const Options *options, GString *out, GError **error)
{
    static const char *const formats[] = {"simgrid", "ibsim", NULL};
    if (options->json)
        return error_bad_input(error, "export writes no JSON; choose --format simgrid or ibsim");
    if (options->format && !g_strv_contains(formats, options->format))
        return error_unknown(error, "format", options->format, formats);
    return (g_strcmp0(options->format, "ibsim") == 0 ? export_ibsim : export_simgrid)(platform, out, error);
}

typedef bool Action(const Platform *platform, const Options *options, GString *out, GError **error);

static bool act(Action *action, const char *name, const Options *options, GError **error)
{
    Scenario *scenario = scenario_load_platform(name, (const char *const *)options->settings, error);
    if (!scenario)
        return false;
    Platform *platform = platform_new(&scenario->platform, 0, scenario->seed, error);
    g_autoptr(GString) out = g_string_new("");
    bool done = platform && action(platform, options, out, error);
    platform_free(platform);
    scenario_free(scenario);
    g_autoptr(GError) cause = NULL;
    if (done && !options->out_path)
        fputs(out->str, stdout);
    else if (done && !g_file_set_contents(options->out_path, out->str, (gssize)out->len, &cause))
        return error_bad_input(error, "%s", cause->message);
    return done;
}

static int run(int argc, char **argv, GError **error)
{
    static const char *const action_names[] = {"show", "routes", "export", NULL};
    static Action *const actions[] = {show, routes, export};
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print JSON (show, routes)"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &options.from, "The source (routes)", "NODE[/ADAPTER]"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &options.to, "The destination (routes)", "NODE[/ADAPTER]"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &options.format, "simgrid (the default) or ibsim (export)",
         "FORMAT"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.settings, "Set a key", "platform.KEY=VALUE"},
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &options.out_path, "Write to a file", "FILE"},
        {0}};
    if (!command_parse(&platform_command, entries, NULL, &argc, &argv, error))
        return 0;
    if (argc < 3 || argc > (strcmp(argv[1], "routes") == 0 ? 5 : 3))
        return error_bad_input(error, "usage: faultline platform %s", platform_command.arguments);
    if (argc > 3)
        options.from = options.from ? options.from : g_strdup(argv[3]);
    if (argc > 4)
        options.to = options.to ? options.to : g_strdup(argv[4]);
    for (int i = 0; action_names[i]; i++)
        if (strcmp(argv[1], action_names[i]) == 0)
            return !act(actions[i], argv[2], &options, error);
    return error_unknown(error, "action", argv[1], action_names);
}

const Command platform_command = {
    .name = "platform",
    .arguments = "show|routes|export NAME|FILE [FROM [TO]]",
    .summary = "Summarise and draw a platform, trace its routes, or write it for SimGrid or ibsim",
    .examples = "  faultline platform show hdr-16\n"
                "  faultline platform routes hdr-16 node0 node5\n"
                "  faultline platform export hdr-16 --out tree.xml\n"
                "  faultline platform export hdr-16 --format ibsim --out tree.net\n",
    .run = run,
};
