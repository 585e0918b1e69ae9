#include "sim/scenario/document.h"

#include "sim/base/error.h"

#include <string.h>

Doc *doc_new(DocKind kind, const char *text, const Doc *source)
{
    Doc *doc = g_new(Doc, 1);
    *doc = (Doc){kind, g_strdup(text), g_ptr_array_new_with_free_func((GDestroyNotify)doc_free),
                 g_strdup(source ? source->origin : NULL), g_strdup(source ? source->folder : NULL)};
    return doc;
}

Doc *doc_copy(const Doc *doc)
{
    Doc *copy = doc_new(doc->kind, doc->text, doc);
    copy->key = g_strdup(doc->key);
    copy->key_origin = g_strdup(doc->key_origin);
    for (int i = 0; i < doc_length(doc); i++)
        doc_append(copy, doc_copy(doc_item(doc, i)));
    return copy;
}

void doc_free(Doc *doc)
{
    g_ptr_array_unref(doc->items);
    g_free(doc->text);
    g_free(doc->origin);
    g_free(doc->folder);
    g_free(doc->key);
    g_free(doc->key_origin);
    g_free(doc);
}

int doc_length(const Doc *doc)
{
    return doc && doc->items ? (int)doc->items->len : 0;
}

Doc *doc_item(const Doc *doc, int index)
{
    return doc->items->pdata[index];
}

static int index_of(const Doc *map, const char *key)
{
    for (int i = 0; i < doc_length(map); i++)
        if (g_strcmp0(doc_item(map, i)->key, key) == 0)
            return i;
    return -1;
}

Doc *doc_get(const Doc *map, const char *key)
{
    int index = index_of(map, key);
    return index < 0 ? NULL : doc_item(map, index);
}

Doc *doc_append(Doc *list, Doc *value)
{
    g_ptr_array_add(list->items, value);
    return value;
}

/* An index outside the items appends. */
static Doc *put_at(Doc *parent, int index, Doc *value)
{
    if (index < 0 || index >= doc_length(parent))
        return doc_append(parent, value);
    doc_free(doc_item(parent, index));
    parent->items->pdata[index] = value;
    return value;
}

Doc *doc_put(Doc *map, const char *key, Doc *value)
{
    char *own_key = g_strdup(key);
    g_free(value->key);
    value->key = own_key;
    if (!value->key_origin)
        value->key_origin = g_strdup(value->origin);
    return put_at(map, index_of(map, own_key), value);
}

void doc_remove(Doc *map, const char *key)
{
    int index = index_of(map, key);
    if (index >= 0)
        g_ptr_array_remove_index(map->items, index);
}

bool doc_put_path(Doc *root, const char *path, Doc *value, GError **error)
{
    g_autoptr(Doc) owned = value;
    g_auto(GStrv) keys = g_strsplit(path, ".", 8);
    Doc *parent = root;
    for (int i = 0; keys[i]; i++) {
        guint64 index = 0;
        bool is_index = g_ascii_string_to_unsigned(keys[i], 10, 0, G_MAXINT, &index, NULL);
        if (parent->kind == DOC_NULL)
            parent->kind = is_index ? DOC_LIST : DOC_MAP;
        if (parent->kind == DOC_SCALAR)
            return doc_refuse(value, error, "'%s' is one value, with no key '%s'", keys[i - 1], keys[i]);
        bool is_list = parent->kind == DOC_LIST;
        if (is_list && (!is_index || (int)index > doc_length(parent)))
            return doc_refuse(value, error, "'%s' is a list of %d, numbered from 0; it has no entry '%s'",
                              keys[i - 1], doc_length(parent), keys[i]);
        int found = is_list ? (int)index : index_of(parent, keys[i]);
        if (keys[i + 1] && found >= 0 && found < doc_length(parent)) {
            parent = doc_item(parent, found);
            continue;
        }
        Doc *child = keys[i + 1] ? doc_new(DOC_NULL, NULL, value) : g_steal_pointer(&owned);
        parent = is_list ? put_at(parent, found, child) : doc_put(parent, keys[i], child);
    }
    return true;
}

bool doc_refuse(const Doc *doc, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_bad_input(error, "%s%s%s", doc->origin ? doc->origin : "", doc->origin ? ": " : "", message);
}

static const Doc *culprit(const Doc *map, const char *message)
{
    for (int i = 0; map->kind == DOC_MAP && i < doc_length(map); i++) {
        const Doc *item = doc_item(map, i);
        g_autofree char *prefix = g_strconcat(item->key, ": ", NULL);
        g_autofree char *quoted = g_strconcat("'", item->text, "'", NULL);
        if (g_str_has_prefix(message, prefix) || (item->text && strstr(message, quoted)))
            return item;
    }
    return map;
}

bool doc_blame(const Doc *doc, GError **error)
{
    const char *origin = doc && error ? culprit(doc, (*error)->message)->origin : NULL;
    if (origin)
        g_prefix_error(error, "%s: ", origin);
    return false;
}

char *doc_path(const Doc *doc)
{
    return g_canonicalize_filename(doc->text, doc->folder);
}
