/* A table of parameters describes a config struct once, for parsing, checking, saving and help. */
#pragma once

#include <glib.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#define PARAM_UNSET INT_MIN

/* Each with the C type of its field, and the field's value when there is neither input nor a default. */
typedef enum {
    PARAM_FLAG,   /* bool; false */
    PARAM_INT,    /* int; PARAM_UNSET */
    PARAM_REAL,   /* double; NAN */
    PARAM_TIME,   /* double, seconds; NAN */
    PARAM_BYTES,  /* double, bytes; NAN */
    PARAM_RATE,   /* double, bytes a second; NAN */
    PARAM_TEXT,   /* char *; NULL */
    PARAM_PATH,   /* char *, made absolute against the file that names it; NULL */
    PARAM_CHOICE, /* int or enum, an index into `choices`; PARAM_UNSET */
    PARAM_LIST,   /* GStrv; NULL */
    PARAM_MAP,    /* GStrv of alternating keys and values; NULL */
} ParamType;

/* A table ends with {0}. */
typedef struct {
    const char *key;
    ParamType type;
    size_t offset;
    const char *fallback; /* the default, as a user would type it */
    bool required;
    double min, max;            /* inclusive; a `max` of 0 sets no upper bound */
    const char *const *choices; /* NULL-terminated */
    const char *help;
} Param;

void params_init(const Param *params, void *config);
void params_clear(const Param *params, void *config);

/* NULL if the table has no such key. */
const Param *params_find(const Param *params, const char *key);

/* Parses and checks one scalar value. */
bool param_set(const Param *param, void *config, const char *text, GError **error);

bool param_is_set(const Param *param, const void *config);

/* Text that param_set reads back to the same scalar. The caller frees it. */
char *param_format(const Param *param, const void *config);
