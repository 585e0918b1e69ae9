#include "sim/calibration/settings.h"

#include "sim/base/error.h"

#include <string.h>

typedef struct {
    char *key, *value;
    Origin origin;
    const char *reason;
} Setting;

struct Settings {
    GArray *entries;
};

static const char *const sections[] = {"platform", "transport", "collectives", NULL};

static void clear_setting(void *data)
{
    g_free(((Setting *)data)->key);
    g_free(((Setting *)data)->value);
}

static Setting *find(const Settings *settings, const char *key)
{
    for (guint i = 0; i < settings->entries->len; i++)
        if (strcmp(g_array_index(settings->entries, Setting, i).key, key) == 0)
            return &g_array_index(settings->entries, Setting, i);
    return NULL;
}

Settings *settings_new(GStrv given, GError **error)
{
    g_autoptr(Settings) settings = g_new(Settings, 1);
    settings->entries = g_array_new(false, false, sizeof(Setting));
    g_array_set_clear_func(settings->entries, clear_setting);
    for (; given && *given; given++) {
        g_auto(GStrv) pair = g_strsplit(*given, "=", 2);
        if (!g_regex_match_simple("^ *(platform|transport|collectives)\\.\\w+ *=.*\\z", *given, 0, 0)) {
            error_bad_input(error,
                            "--set %s: a platform file takes platform.KEY=VALUE, transport.KEY=VALUE or "
                            "collectives.KEY=VALUE",
                            *given);
            return NULL;
        }
        settings_put(settings, g_strstrip(pair[0]), g_strstrip(pair[1]), ORIGIN_GIVEN, NULL);
    }
    return g_steal_pointer(&settings);
}

void settings_free(Settings *settings)
{
    g_array_unref(settings->entries);
    g_free(settings);
}

void settings_put(Settings *settings, const char *key, const char *value, Origin origin, const char *reason)
{
    Setting *known = find(settings, key);
    if (known && known->origin == ORIGIN_GIVEN && origin != ORIGIN_GIVEN)
        return;
    Setting setting = {g_strdup(key), g_strdup(value), origin, reason};
    if (known) {
        clear_setting(known);
        *known = setting;
    } else {
        g_array_append_val(settings->entries, setting);
    }
}

bool settings_is_given(const Settings *settings, const char *key)
{
    const Setting *known = find(settings, key);
    return known && known->origin == ORIGIN_GIVEN;
}

void settings_add_to(const Settings *settings, GStrvBuilder *builder)
{
    for (guint i = 0; i < settings->entries->len; i++) {
        const Setting *setting = &g_array_index(settings->entries, Setting, i);
        g_autofree char *text = g_strconcat(setting->key, "=", setting->value, NULL);
        g_strv_builder_add(builder, text);
    }
}

/* A given path must still lead to its file from wherever the platform file is kept. */
static char *value_in_yaml(const Setting *setting)
{
    static const char *const path_keys[] = {"platform.file", "platform.tables", "platform.hostfile", NULL};
    g_autofree char *value = g_strv_contains(path_keys, setting->key)
                                 ? g_canonicalize_filename(setting->value, NULL)
                                 : g_strdup(setting->value);
    if (g_regex_match_simple("^([\\w./+-]+|[[{'\"].*)$", value, 0, 0))
        return g_steal_pointer(&value);
    GString *quoted = g_string_new(value);
    g_string_replace(quoted, "'", "''", 0);
    return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '\''), '\''), false);
}

static void add_section(const Settings *settings, const char *section, GString *yaml)
{
    static const char *const origins[] = {"given", "fitted", "assumed"};
    bool has_begun = false;
    for (guint i = 0; i < settings->entries->len; i++) {
        const Setting *setting = &g_array_index(settings->entries, Setting, i);
        if (!g_str_has_prefix(setting->key, section))
            continue;
        if (!has_begun)
            g_string_append_printf(yaml, "%s:\n", section);
        has_begun = true;
        g_autofree char *value = value_in_yaml(setting);
        g_autofree char *line = g_strdup_printf("  %s: %s", strchr(setting->key, '.') + 1, value);
        g_string_append_printf(yaml, "%-40s # %s%s%s\n", line, origins[setting->origin],
                               setting->reason ? ": " : "", setting->reason ? setting->reason : "");
    }
}

char *settings_to_yaml(const Settings *settings, const char *heading)
{
    GString *yaml = g_string_new("");
    g_auto(GStrv) lines = g_strsplit_set(heading, "\r\n", -1);
    for (GStrv line = lines; *line; line++)
        g_string_append_printf(yaml, "#%s%s\n", **line ? " " : "", *line);
    for (const char *const *section = sections; *section; section++)
        add_section(settings, *section, yaml);
    return g_string_free(yaml, false);
}
