/* A run with one hidden fault, which its seed alone decides. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *kind;
    char target[32];
    char fault[128]; /* as --fault takes it */
} Mystery;

Mystery mystery_of(int seed);

/* The kinds that can be hidden. The caller frees them. */
GStrv mystery_kinds(void);

/* Runs the mystery, and leaves in `folder` only what an operator could see, and the seed. */
bool mystery_hand_out(int seed, const char *folder, GError **error);

bool mystery_read_seed(const char *folder, int *seed, GError **error);

/* `answer` is "KIND TARGET". A link may be named from either end. */
bool mystery_check(const Mystery *mystery, const char *answer, bool *is_kind_right, bool *is_target_right,
                   GError **error);
