/* The working directory laid over the user's: reads see through it, and changes stay in it.
 * A key is a path relative to the user's directory, in its shortest form. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef enum {
    ACCESS_READ,
    ACCESS_REPLACE, /* to create it, or to discard what it holds */
    ACCESS_MODIFY,  /* to change it, keeping what it holds */
} Access;

/* What a call of open asks for, from its flags and its further arguments. */
Access overlay_access_of(int flags);
mode_t overlay_mode_among(int flags, va_list arguments);

/* In the working directory, whose path is `work` as getcwd gives it. */
void overlay_setup(const char *user, const char *work);

/* The key of `path` as seen from the folder `base` (a key; NULL for the start). NULL if the overlay has no
 * say in the path, as for most absolute ones. The caller frees these results. */
char *overlay_key(const char *base, const char *path);

/* The key's absolute path in the working directory, whether or not anything is there. */
char *overlay_work_path(const char *key);

/* The real path to use, made ready for the access. NULL, with errno, if the user's file cannot be copied. */
char *overlay_locate(const char *key, Access access);

/* Hides the user's file or folder from now on, also from later attempts. */
void overlay_hide(const char *key);

/* Copies a folder of the user's with all that it holds; false, with errno, on failure. */
bool overlay_copy_tree(const char *key);

/* The sorted names in a folder, from both sides, without "." and "..". */
GPtrArray *overlay_list(const char *key);
