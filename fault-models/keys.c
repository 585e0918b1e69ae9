#include "fault-models/keys.h"

#include "sim/base/error.h"

const Param *fault_spec_find_key(const FaultSpec *spec, const char *key)
{
    const Param *common = params_find(fault_spec_params, key);
    return common ? common : params_find(spec->model->params, key);
}

bool fault_spec_set(FaultSpec *spec, const char *key, const char *value, GError **error)
{
    void *config = params_find(fault_spec_params, key) ? spec : spec->config;
    if (param_set(fault_spec_find_key(spec, key), config, value, error))
        return true;
    g_prefix_error(error, "%s: ", key);
    return false;
}

static bool set_word(FaultSpec *spec, const char *word, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(word, "=", 2);
    if (g_strv_length(halves) != 2 || !fault_spec_find_key(spec, halves[0]))
        return error_bad_input(error, "'%s' sets no key of %s", word, spec->model->name);
    return fault_spec_set(spec, halves[0], halves[1], error);
}

FaultSpec *fault_spec_parse(const char *keys, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(keys, NULL, &words, NULL)) {
        error_bad_input(error, "'%s' is not of the form KIND key=value ...", keys);
        return NULL;
    }
    g_autoptr(FaultSpec) spec = fault_spec_new(words[0], error);
    for (char **word = words + 1; spec && *word; word++)
        if (!set_word(spec, *word, error))
            return NULL;
    return g_steal_pointer(&spec);
}

char *fault_target_name(const PartNames *names, Part part)
{
    if (part.kind == PART_RANK)
        return g_strdup_printf("rank%d", part.index);
    return part.kind == PART_FABRIC ? g_strdup("fabric") : names->name(names->self, part);
}

void fault_keys_append(GString *keys, const char *key, const char *value)
{
    g_autofree char *quoted = strpbrk(value, " \t'\"\\#") ? g_shell_quote(value) : g_strdup(value);
    g_string_append_printf(keys, " %s=%s", key, quoted);
}

static void append_keys(GString *keys, const Param *params, const void *config, size_t end_offset)
{
    for (const Param *param = params; param && param->key; param++) {
        if (param->offset >= end_offset || !fault_key_is_given(param, config))
            continue;
        g_autofree char *value = param_format(param, config);
        fault_keys_append(keys, param->key, value);
    }
}

char *fault_spec_keys(const FaultSpec *spec, PartKind kind, const char *target_name)
{
    FaultSpec aimed = *spec;
    aimed.target_names[kind] = (char *)target_name;
    GString *keys = g_string_new(spec->model->name);
    append_keys(keys, fault_spec_params, &aimed, offsetof(FaultSpec, synthesis));
    append_keys(keys, spec->model->params, spec->config, SIZE_MAX);
    return g_string_free(keys, FALSE);
}
