#include "options.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    OptionType type;
    const char *suffix;
    double factor;
} Unit;

static const Unit units[] = {
    {OPTION_INT, "", 1},           {OPTION_REAL, "", 1},          {OPTION_SECONDS, "us", 1e-6},
    {OPTION_SECONDS, "ms", 1e-3},  {OPTION_SECONDS, "s", 1},      {OPTION_SECONDS, "min", 60},
    {OPTION_SECONDS, "h", 3600},   {OPTION_BYTES, "B", 1},        {OPTION_BYTES, "kB", 1e3},
    {OPTION_BYTES, "MB", 1e6},     {OPTION_BYTES, "GB", 1e9},     {OPTION_BYTES, "TB", 1e12},
    {OPTION_BYTES, "KiB", 0x1p10}, {OPTION_BYTES, "MiB", 0x1p20}, {OPTION_BYTES, "GiB", 0x1p30},
    {OPTION_BYTES, "TiB", 0x1p40},
};

static const struct {
    const char *placeholder;
    const char *wanted;
} forms[] = {
    [OPTION_INT] = {"N", "a whole number"},
    [OPTION_REAL] = {"X", "a number"},
    [OPTION_SECONDS] = {"TIME", "a time with a unit (us, ms, s, min, h)"},
    [OPTION_BYTES] = {"SIZE", "a size with a unit (B, kB, MB, GB, TB, KiB, MiB, GiB, TiB)"},
    [OPTION_TEXT] = {"PATH"},
};

/* NaN for text that is not of the type. */
static double parse_number(OptionType type, const char *text)
{
    char *suffix;
    double number = strtod(text, &suffix);
    if (suffix == text || (type == OPTION_INT && number != floor(number)))
        return NAN;
    suffix += strspn(suffix, " ");
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (units[i].type == type && strcmp(units[i].suffix, suffix) == 0)
            return number * units[i].factor;
    return NAN;
}

static bool set_number(const Job *job, const Option *option, const char *text, void *field)
{
    double number = parse_number(option->type, text);
    double max = option->max > 0 ? option->max : option->type == OPTION_INT ? INT_MAX - 1 : DBL_MAX;
    if (isnan(number))
        return job_refuse(job, "--%s takes %s, not '%s'", option->name, forms[option->type].wanted, text);
    if (number < option->min)
        return job_refuse(job, "--%s must be at least %.10g, not %s", option->name, option->min, text);
    if (number > max)
        return job_refuse(job, "--%s must be at most %.10g, not %s", option->name, max, text);
    if (option->type == OPTION_INT)
        *(int *)field = (int)number;
    else
        *(double *)field = number;
    return true;
}

static bool is_named(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && strncmp(name, text, length) == 0;
}

static bool set_choice(const Job *job, const Option *option, const char *text, int *field)
{
    const char *choice = option->choices;
    for (int position = 0; *choice; position++) {
        size_t length = strcspn(choice, "|");
        if (is_named(text, choice, length)) {
            *field = position;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return job_refuse(job, "--%s takes one of %s, not '%s'", option->name, option->choices, text);
}

static bool set_option(const Job *job, const Option *option, const char *text, void *values)
{
    void *field = (char *)values + option->offset;
    if (option->type == OPTION_CHOICE)
        return set_choice(job, option, text, field);
    if (option->type != OPTION_TEXT)
        return set_number(job, option, text, field);
    *(const char **)field = text;
    return true;
}

static void print_help(const Job *job, const OptionGroup *groups)
{
    job_print(job, "usage: %s [--OPTION VALUE]...", job->name);
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++) {
            job_print(job, "  --%s %s", option->name,
                      option->type == OPTION_CHOICE ? option->choices : forms[option->type].placeholder);
            if (option->initial)
                job_print(job, "        %s (default: %s)", option->help, option->initial);
            else
                job_print(job, "        %s", option->help);
        }
}

/* Reads the option at `*cursor` and moves past it. */
static bool take_option(const Job *job, char ***cursor, const OptionGroup *groups)
{
    const char *argument = *(*cursor)++;
    if (strncmp(argument, "--", 2) != 0)
        return job_refuse(job, "unexpected argument '%s'; options are written --name value", argument);
    const char *name = argument + 2;
    size_t length = strcspn(name, "=");
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++) {
            if (!is_named(option->name, name, length))
                continue;
            const char *text = name[length] ? name + length + 1 : *(*cursor)++;
            return text ? set_option(job, option, text, group->values)
                        : job_refuse(job, "--%s needs a value", option->name);
        }
    return job_refuse(job, "unknown option --%.*s; --help lists the options", (int)length, name);
}

static bool take_options(Job *job, char **arguments, const OptionGroup *groups)
{
    while (*arguments) {
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            print_help(job, groups);
            job->only_helped = true;
            return false;
        }
        if (!take_option(job, &arguments, groups))
            return false;
    }
    return true;
}

bool options_parse(Job *job, char **arguments, const OptionGroup *groups)
{
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            if (option->initial && !set_option(job, option, option->initial, group->values))
                return false;
    return take_options(job, arguments, groups);
}

bool options_underlay(Job *job, const char *preset, char **arguments, const OptionGroup *groups)
{
    size_t size = strlen(preset) + 1;
    char *text = memcpy(allocate(size, 1), preset, size), *rest;
    char **words = allocate(size, sizeof *words);
    for (int i = 0; (words[i] = strtok_r(i ? NULL : text, " ", &rest)); i++)
        continue;
    bool taken = take_options(job, words, groups) && take_options(job, arguments, groups);
    free(words);
    free(text);
    return taken;
}
