/* A tree of settings in which every value remembers where it was written. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { DOC_NULL, DOC_SCALAR, DOC_LIST, DOC_MAP } DocKind;

typedef struct {
    DocKind kind;
    char *text;       /* of a scalar; of a list or a map, the command-line text that it was read from */
    GPtrArray *items; /* of Doc */
    char *origin;     /* "run.yaml:6:5" or "--set seed" */
    char *folder;     /* where its relative paths start; NULL for the current folder */
    char *key;        /* within a map */
    char *key_origin;
} Doc;

/* Takes its origin and folder from `source`, which may be NULL. */
Doc *doc_new(DocKind kind, const char *text, const Doc *source);
Doc *doc_copy(const Doc *doc);
void doc_free(Doc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Doc, doc_free)

/* 0 for NULL. */
int doc_length(const Doc *doc);
Doc *doc_item(const Doc *doc, int index);

/* NULL if `map` is NULL or lacks the key. */
Doc *doc_get(const Doc *map, const char *key);

/* These take `value`, and return it. Putting replaces an earlier value. */
Doc *doc_append(Doc *list, Doc *value);
Doc *doc_put(Doc *map, const char *key, Doc *value);
void doc_remove(Doc *map, const char *key);

/* Puts `value`, which it takes, at a path such as "faults.0.at", and makes what is missing on the way. */
bool doc_put_path(Doc *root, const char *path, Doc *value, GError **error);

/* Sets `error` at the place where `doc` was written; returns false. */
bool doc_refuse(const Doc *doc, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts before an error the place where `doc` was written or, within a map, that of the value which the
 * message starts with ("tree: ...") or quotes. Returns false. */
bool doc_blame(const Doc *doc, GError **error);

/* The absolute path that a scalar names. The caller frees it. */
char *doc_path(const Doc *doc);
