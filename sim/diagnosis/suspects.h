/* What a diagnosis finds. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* How directly the evidence points at the part, least first. */
typedef enum { GROUNDS_SYMPTOM, GROUNDS_INFERENCE, GROUNDS_COUNTER, GROUNDS_FAILURE } Grounds;

typedef struct {
    const char *target; /* named as in faults.csv; interned */
    const char *kind;
    double start_s;
    double detected_s; /* when the evidence first sufficed */
    Grounds grounds;
    double severity; /* orders suspects on equal grounds */
    char *evidence;
} Suspect;

/* An array of Suspect that owns their evidence. */
GArray *suspects_new(void);
void suspects_add(GArray *suspects, Suspect suspect, const char *evidence_format, ...) G_GNUC_PRINTF(3, 4);

static inline Suspect *suspects_at(const GArray *suspects, guint index)
{
    return &g_array_index(suspects, Suspect, index);
}

/* Either may be NULL, for any. NULL if there is none. */
const Suspect *suspects_find(const GArray *suspects, const char *target, const char *kind);

/* Best first. */
void suspects_sort(GArray *suspects);
json_t *suspects_to_json(const GArray *suspects);

/* Whether `link`, such as "node3:leaf0#2", has the node or switch `part` at one end. */
bool link_ends_at(const char *link, const char *part);
