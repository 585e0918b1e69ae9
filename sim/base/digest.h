/* The figure `result_digest`: words of the form SHAPE=CHECKSUM, one for the last results of each shape of
 * collective. */
#pragma once

#include <stdbool.h>

/* Compares the shapes that both have, since a run that recovers may make calls that a healthy one does not.
 * Either may be NULL. */
bool digests_differ(const char *a, const char *b);
