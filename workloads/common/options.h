/* Command lines from tables. getopt is of no use here: its state is global. */
#pragma once

#include "job.h"

typedef enum {
    OPTION_INT,     /* int */
    OPTION_REAL,    /* double */
    OPTION_SECONDS, /* double, written with a unit: 20ms */
    OPTION_BYTES,   /* double, written with a unit: 4GB, 64KiB */
    OPTION_TEXT,    /* const char *, borrowed from the arguments */
    OPTION_CHOICE,  /* an enum: the position in `choices` */
} OptionType;

typedef struct {
    const char *name;
    OptionType type;
    size_t offset;
    const char *initial; /* the default, as a user would write it; NULL keeps what the field holds */
    const char *help;
    double min;
    double max;          /* 0: as large as the type allows */
    const char *choices; /* separated by | */
} Option;

typedef struct {
    const Option *options; /* ends with {0} */
    void *values;
} OptionGroup;

/* Reads `--name value` and `--name=value` into `groups`, which ends with {0}. Returns false after refusing an
 * argument or answering --help. */
bool options_parse(Job *job, char **arguments, const OptionGroup *groups);

/* After options_parse: reads the options written in `preset`, none of them text, and then `arguments` again.
 */
bool options_underlay(Job *job, const char *preset, char **arguments, const OptionGroup *groups);
