/* A text file as people save it: gzipped or not, in UTF-8 or UTF-16, with any line ends and terminal colours.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *path;
    char *bytes;
    GPtrArray *lines; /* into `bytes`, without blanks at either end */
} TextFile;

/* Borrows `path`. */
TextFile *text_file_read(const char *path, GError **error);
void text_file_free(TextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextFile, text_file_free)

/* Sets "PATH:LINE: message" for the line with this index, and returns false. */
bool text_file_refuse(const TextFile *file, int line, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Puts "PATH:LINE: " before an error that is already set, and returns false. */
bool text_file_blame(const TextFile *file, int line, GError **error);
