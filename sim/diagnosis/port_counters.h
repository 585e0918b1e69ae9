/* ports.csv in memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ERRORS_LINK_DOWNED,
    ERRORS_RETRAINED,
    ERRORS_SYMBOL,
    ERRORS_RECEIVE,
    ERRORS_RELAY,
    N_ERROR_COUNTERS
} ErrorCounter;

extern const char *const *const error_counter_names;

typedef struct {
    double time_s;
    double busy_s;    /* what its bytes so far took at its rate */
    double waiting_s; /* PortXmitWait */
} PortSample;

/* Texts are interned. */
typedef struct {
    const char *device;
    const char *link; /* "DEVICE/PORT" if the file names none */
    bool is_adapter;
    const char *node; /* at either end of its link; NULL between switches */
    GArray *samples;
    double sent_words;
    double highest_bytes_per_s, lowest_bytes_per_s;
    double slowed_s; /* the sample in which the rate first fell; NAN if none */
    double errors[N_ERROR_COUNTERS];
    double first_error_s[N_ERROR_COUNTERS]; /* the sample that first showed one */
} PortHistory;

typedef struct {
    GPtrArray *ports;       /* of PortHistory, in the order of their first rows */
    GArray *sample_times_s; /* of double */
    GHashTable *by_name;
} PortCounters;

/* Has no ports if the folder has no such file. */
PortCounters *port_counters_read(const char *folder, GError **error);
void port_counters_free(PortCounters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PortCounters, port_counters_free)

/* Midway between a sample and the one before it: the best guess at when something that it shows began. */
double port_counters_onset_s(const PortCounters *counters, double sample_s);

/* Interpolated between the port's rows. */
PortSample port_at(const PortHistory *port, double time_s);
