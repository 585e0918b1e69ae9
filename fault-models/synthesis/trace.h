/* The readers of fault traces. Each adds FaultSpecs, in the trace's own time, to `out`. */
#pragma once

#include "fault-models/fault.h"

/* Columns start_s (or at), kind and target (or link, node and so on); optionally end_s, and any fault's keys.
 */
bool trace_read_table(const char *path, const PartNames *names, GPtrArray *out, GError **error);

/* A machine of the traced cluster is down. */
typedef struct {
    int machine;
    double start_s, end_s; /* the end is NAN if it never came back */
} Outage;

/* These two add Outages, and give the number of machines in the traced cluster; 0 after an error. */
int trace_read_infinitehbd(const char *path, GArray *outages, GError **error);
int trace_read_bamboo(const char *path, GArray *outages, GError **error);
