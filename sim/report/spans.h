/* What happened in a run, as stretches and instants of time. */
#pragma once

#include <glib.h>

typedef enum { SPAN_FAULT, SPAN_PHASE, SPAN_EVENT, SPAN_KIND_COUNT } SpanKind;

typedef struct {
    SpanKind kind;
    char *name; /* the kind of fault, the phase of an outage, or the event */
    char *target, *detail;
    double from_s, to_s;
} Span;

/* An array of Span, in the order of their kinds. An outage's phases are known only as sums, so they are laid
 * end to end before its end. */
GArray *spans_read(const char *folder, double end_s, GError **error);
