#include "sim/scenario/yaml.h"

#include "sim/base/error.h"

#include <errno.h>
#include <string.h>
#include <yaml.h>

enum { DEEPEST_NESTING = 16, MOST_VALUES = 2000000, MOST_KEYS = 10000 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *path; /* NULL for text from the command line */
    const Doc *source;
    GHashTable *anchors;
    int n_values;
} Reader;

static bool is_null(const char *text)
{
    return strcmp(text, "~") == 0 || strcmp(text, "null") == 0;
}

static Doc *new_at(const Reader *reader, DocKind kind, const char *text, yaml_mark_t mark)
{
    Doc *doc = doc_new(kind, text, reader->source);
    if (reader->path)
        doc->origin = g_strdup_printf("%s:%zu:%zu", reader->path, mark.line + 1, mark.column + 1);
    return doc;
}

static bool advance(Reader *reader, GError **error)
{
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(parser, &reader->event))
        return true;
    g_autoptr(Doc) place = new_at(reader, DOC_NULL, NULL, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR)
        return doc_refuse(place, error, "%s at byte %zu; save the file as UTF-8 text", parser->problem,
                          parser->problem_offset);
    bool is_tab = parser->buffer.pointer && *parser->buffer.pointer == '\t';
    return doc_refuse(place, error, "not valid YAML: %s%s%s%s", parser->problem, parser->context ? " " : "",
                      parser->context ? parser->context : "", is_tab ? "; indent with spaces, not tabs" : "");
}

static int count_values(const Doc *doc)
{
    int count = 1;
    for (int i = 0; i < doc_length(doc); i++)
        count += count_values(doc_item(doc, i));
    return count;
}

static Doc *read_value(Reader *reader, int depth, GError **error);

static bool read_entry(Reader *reader, Doc *map, int depth, GError **error)
{
    g_autoptr(Doc) key = read_value(reader, depth, error);
    if (!key)
        return false;
    if (key->kind != DOC_SCALAR)
        return doc_refuse(key, error, "a key must be a plain word");
    if (doc_length(map) == MOST_KEYS)
        return doc_refuse(key, error, "a map may hold at most %d keys", MOST_KEYS);
    const Doc *earlier = doc_get(map, key->text);
    if (earlier)
        return doc_refuse(key, error, "'%s' is given twice, first at %s", key->text, earlier->key_origin);
    Doc *value = advance(reader, error) ? read_value(reader, depth, error) : NULL;
    if (!value)
        return false;
    value->key_origin = g_strdup(key->origin);
    doc_put(map, key->text, value);
    return true;
}

static bool read_items(Reader *reader, Doc *doc, int depth, GError **error)
{
    if (depth > DEEPEST_NESTING)
        return doc_refuse(doc, error, "lists and maps may be nested at most %d deep", DEEPEST_NESTING);
    while (advance(reader, error)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT || reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        if (doc->kind == DOC_MAP) {
            if (!read_entry(reader, doc, depth, error))
                return false;
            continue;
        }
        Doc *item = read_value(reader, depth, error);
        if (!item)
            return false;
        doc_append(doc, item);
    }
    return false;
}

static Doc *read_alias(Reader *reader, GError **error)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Doc *anchored = g_hash_table_lookup(reader->anchors, name);
    if (anchored) {
        reader->n_values += count_values(anchored);
        return doc_copy(anchored);
    }
    g_autoptr(Doc) place = new_at(reader, DOC_NULL, NULL, reader->event.start_mark);
    doc_refuse(place, error, "'*%s' names no anchor; put text that starts with * in quotes", name);
    return NULL;
}

/* Reads the value that starts with the current event. */
static Doc *read_value(Reader *reader, int depth, GError **error)
{
    const yaml_event_t *event = &reader->event;
    if (++reader->n_values > MOST_VALUES) {
        doc_refuse(&(Doc){.origin = (char *)reader->path}, error, "a file may hold at most %d values",
                   MOST_VALUES);
        return NULL;
    }
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, error);
    g_autoptr(Doc) doc = NULL;
    g_autofree char *anchor = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        const char *text = (const char *)event->data.scalar.value;
        bool is_absent = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && (!*text || is_null(text));
        doc = new_at(reader, is_absent ? DOC_NULL : DOC_SCALAR, text, event->start_mark);
        anchor = g_strdup((const char *)event->data.scalar.anchor);
    } else {
        bool is_map = event->type == YAML_MAPPING_START_EVENT;
        doc = new_at(reader, is_map ? DOC_MAP : DOC_LIST, NULL, event->start_mark);
        anchor = g_strdup(
            (const char *)(is_map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor));
        if (!read_items(reader, doc, depth + 1, error))
            return NULL;
    }
    if (anchor)
        g_hash_table_insert(reader->anchors, g_steal_pointer(&anchor), doc_copy(doc));
    return g_steal_pointer(&doc);
}

static Doc *read_stream(Reader *reader, GError **error)
{
    g_autoptr(Doc) root = NULL;
    while (advance(reader, error)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return root ? g_steal_pointer(&root) : new_at(reader, DOC_MAP, NULL, (yaml_mark_t){0});
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        g_autoptr(Doc) next = advance(reader, error) ? read_value(reader, 0, error) : NULL;
        if (!next)
            return NULL;
        if (next->kind == DOC_NULL)
            continue;
        if (root) {
            doc_refuse(next, error, "a second document starts here; remove the '---' above it");
            return NULL;
        }
        root = g_steal_pointer(&next);
    }
    return NULL;
}

/* Reads `file` or else `text`. */
static Doc *read_yaml(Reader *reader, FILE *file, const char *text, GError **error)
{
    yaml_parser_initialize(&reader->parser);
    if (file)
        yaml_parser_set_input_file(&reader->parser, file);
    else
        yaml_parser_set_input_string(&reader->parser, (const yaml_char_t *)text, strlen(text));
    reader->anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)doc_free);
    Doc *doc = read_stream(reader, error);
    g_hash_table_unref(reader->anchors);
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
    return doc;
}

Doc *doc_read_file(const char *path, GError **error)
{
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    FILE *file = is_folder ? NULL : fopen(path, "re");
    if (!file) {
        error_bad_input(error, "cannot read %s: %s", path, g_strerror(is_folder ? EISDIR : errno));
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    Doc *doc = read_yaml(&(Reader){.path = path, .source = &(Doc){.folder = folder}}, file, NULL, error);
    fclose(file);
    return doc;
}

Doc *doc_read_argument(const char *text, const Doc *source)
{
    Doc *doc = *text == '[' || *text == '{' ? read_yaml(&(Reader){.source = source}, NULL, text, NULL) : NULL;
    if (!doc)
        return doc_new(is_null(text) ? DOC_NULL : DOC_SCALAR, text, source);
    doc->text = g_strdup(text);
    return doc;
}

/* Returns the node's number, or 0 if some text is not UTF-8. */
static int add_scalar(yaml_document_t *document, const char *text)
{
    yaml_scalar_style_t style =
        !*text || is_null(text) ? YAML_SINGLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
    return yaml_document_add_scalar(document, NULL, (yaml_char_t *)text, -1, style);
}

static int add_node(yaml_document_t *document, const Doc *doc, int depth)
{
    if (doc->kind != DOC_LIST && doc->kind != DOC_MAP)
        return add_scalar(document, doc->text);
    bool is_map = doc->kind == DOC_MAP;
    bool is_one_line = depth > 1 || (!is_map && doc_length(doc) && doc_item(doc, 0)->kind == DOC_SCALAR);
    int node =
        is_map ? yaml_document_add_mapping(document, NULL,
                                           is_one_line ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE)
               : yaml_document_add_sequence(
                     document, NULL, is_one_line ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    for (int i = 0; i < doc_length(doc); i++) {
        int key = is_map ? add_scalar(document, doc_item(doc, i)->key) : -1;
        int value = add_node(document, doc_item(doc, i), depth + 1);
        if (!key || !value)
            return 0;
        if (is_map)
            yaml_document_append_mapping_pair(document, node, key, value);
        else
            yaml_document_append_sequence_item(document, node, value);
    }
    return node;
}

static int append_output(void *text, unsigned char *bytes, size_t length)
{
    g_string_append_len(text, (const char *)bytes, (gssize)length);
    return 1;
}

char *doc_to_yaml(const Doc *doc, GError **error)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    if (!add_node(&document, doc, 0)) {
        yaml_document_delete(&document);
        error_bad_input(error, "an argument or a path is not UTF-8 text, so the scenario cannot be saved");
        return NULL;
    }
    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &document);
    yaml_emitter_delete(&emitter);
    return g_string_free(text, FALSE);
}
