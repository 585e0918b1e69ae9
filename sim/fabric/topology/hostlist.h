/* Slurm's host lists: "node[0-3,8],rack[1-2]gpu[01-04]". */
#pragma once

#include <glib.h>

/* The names, in order; the array frees them. NULL for a malformed list or one of over a million names. */
GPtrArray *hostlist_expand(const char *hostlist, GError **error);
