/* What the readers of benchmark output share. */
#pragma once

#include "sim/calibration/measurements.h"
#include "sim/fabric/formats/text_file.h"

typedef struct {
    Measurements *measurements;
    const char *path;
    Shape shape; /* typed after the path, or found in the file's name */
    bool shape_was_typed;
} Source;

/* The lines from one title up to the next. */
typedef struct {
    const TextFile *file;
    int first, end;
} Excerpt;

typedef struct {
    const char *title; /* a pattern for the line that starts a table */
    /* A table that cannot be used gets a note; only a contradiction is an error. */
    bool (*read)(Source *source, const Excerpt *table, GError **error);
} Format;

extern const Format format_osu, format_imb, format_nccl;

bool csv_has_timings(const TextFile *file);
bool csv_read_timings(Source *source, GError **error);

static inline const char *excerpt_line(const Excerpt *excerpt, int index)
{
    return excerpt->file->lines->pdata[index];
}

/* The index of the first line that matches, or -1. */
int excerpt_find(const Excerpt *excerpt, const char *pattern);

/* The pattern's first group as a number, in the text or the first line that matches; 0 if none does. */
double number_after(const char *pattern, const char *text);
double excerpt_number(const Excerpt *excerpt, const char *pattern);

/* The caller frees them. */
GStrv split_words(const char *line);

/* NAN unless the word is there and is a finite number. */
double word_number(GStrv words, int index);

/* -1 if it is not there. */
int word_index(GStrv words, const char *word);

bool is_whole_number(const char *word);

/* `line` counts from 0. Returns true, for a reader that has nothing more to do. */
bool source_note(Source *source, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a point, or a note if the time is no use. Collectives of no bytes send nothing, and are passed over.
 */
void source_add_point(Source *source, TimingSeries *series, int line, double bytes, double time_s);

/* Takes the series, and keeps it if it has points and a shape that suits its test. */
bool source_keep(Source *source, TimingSeries *series);

/* Refuses a typed shape that disagrees with the number of ranks that the table states. */
bool source_check_ranks(const Source *source, const Excerpt *table, int n_ranks, GError **error);

/* The shape of a test of one pair, which is across two nodes unless the source says that it had only one. */
Shape source_pair_shape(const Source *source);
