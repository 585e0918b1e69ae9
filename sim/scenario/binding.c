#include "sim/scenario/binding.h"

#include "sim/base/error.h"

#include <string.h>

static GStrv *items_field(const Param *param, void *config)
{
    return (GStrv *)((char *)config + param->offset);
}

static bool read_items(const Param *param, void *config, const Doc *value, GError **error)
{
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    for (int i = 0; i < doc_length(value); i++) {
        const Doc *item = doc_item(value, i);
        if (!item->text)
            return doc_refuse(item, error, "%s holds plain values; put this one in quotes", param->key);
        if (param->type == PARAM_MAP)
            g_strv_builder_add(items, item->key);
        g_strv_builder_add(items, item->text);
    }
    g_strfreev(*items_field(param, config));
    *items_field(param, config) = g_strv_builder_end(items);
    return true;
}

static bool read_value(const Param *param, void *config, const Doc *value, GError **error)
{
    bool has_items = param->type == PARAM_LIST || param->type == PARAM_MAP;
    if (value->kind == DOC_NULL && (has_items || *value->text))
        return true;
    if (value->kind == DOC_NULL)
        return doc_refuse(value, error, "%s has no value", param->key);
    if (has_items && value->kind == (param->type == PARAM_LIST ? DOC_LIST : DOC_MAP))
        return read_items(param, config, value, error);
    if (!value->text)
        return doc_refuse(value, error, "%s takes %s", param->key,
                          !has_items                  ? "one value"
                          : param->type == PARAM_LIST ? "a list: [a, b]"
                                                      : "a map: {name: value}");
    g_autofree char *text = param->type == PARAM_PATH ? doc_path(value) : g_strdup(value->text);
    if (param_set(param, config, text, error))
        return true;
    if (param->type != PARAM_CHOICE)
        g_prefix_error(error, "%s: ", param->key);
    return doc_blame(value, error);
}

static bool refuse_key(const Binding *bindings, const Doc *value, const char *owner,
                       const char *const *other_keys, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)other_keys);
    for (const Binding *binding = bindings; binding->params; binding++)
        for (const Param *param = binding->params; param->key; param++)
            g_strv_builder_add(builder, param->key);
    g_auto(GStrv) known = g_strv_builder_end(builder);
    g_autofree char *what = g_strconcat(owner, " key", NULL);
    error_unknown(error, what, value->key, (const char *const *)known);
    return doc_blame(&(Doc){.origin = value->key_origin}, error);
}

static bool check_required(const Binding *bindings, const Doc *map, const char *owner, GError **error)
{
    for (const Binding *binding = bindings; binding->params; binding++)
        for (const Param *param = binding->params; param->key; param++)
            if (param->required && !param_is_set(param, binding->config))
                return doc_refuse(map ? map : &(Doc){0}, error, "%s needs '%s': %s", owner, param->key,
                                  param->help);
    return true;
}

bool bindings_read(const Binding *bindings, const Doc *map, const char *owner, const char *const *other_keys,
                   GError **error)
{
    if (map && map->kind != DOC_MAP && map->kind != DOC_NULL)
        return doc_refuse(map, error, "%s takes keys and values, as in '%s: ...'", owner,
                          bindings->params->key);
    for (int i = 0; i < doc_length(map); i++) {
        const Doc *value = doc_item(map, i);
        if (g_strv_contains(other_keys, value->key))
            continue;
        const Binding *binding = bindings;
        while (binding->params && !params_find(binding->params, value->key))
            binding++;
        if (!binding->params)
            return refuse_key(bindings, value, owner, other_keys, error);
        if (!read_value(params_find(binding->params, value->key), binding->config, value, error))
            return false;
    }
    return check_required(bindings, map, owner, error);
}

static Doc *write_value(const Param *param, void *config)
{
    if (param->type != PARAM_LIST && param->type != PARAM_MAP) {
        g_autofree char *text = param_format(param, config);
        return doc_new(DOC_SCALAR, text, NULL);
    }
    Doc *doc = doc_new(param->type == PARAM_LIST ? DOC_LIST : DOC_MAP, NULL, NULL);
    for (char **item = *items_field(param, config); *item; item++) {
        char *key = param->type == PARAM_MAP ? g_strdup(*item++) : NULL;
        doc_append(doc, doc_new(DOC_SCALAR, *item, NULL))->key = key;
    }
    return doc;
}

void bindings_write(const Binding *bindings, Doc *map)
{
    for (const Binding *binding = bindings; binding->params; binding++)
        for (const Param *param = binding->params; param->key; param++)
            if (param_is_set(param, binding->config) || (param->type == PARAM_FLAG && param->fallback))
                doc_put(map, param->key, write_value(param, binding->config));
}
