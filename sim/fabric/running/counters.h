/* The counters of every port, and the rows of ports.csv. A port is known by the channel that leaves it. */
#pragma once

#include "sim/base/record.h"
#include "sim/fabric/flows.h"
#include "sim/fabric/topology/topology.h"

#include <jansson.h>

/* A sample holds at most this many ports without an error. The data counters count words. */
enum { MOST_QUIET_ROWS = 4096, BYTES_PER_WORD = 4 };
#define WAIT_TICKS_PER_S 1e9

typedef enum {
    PORT_XMIT_DATA,
    PORT_RCV_DATA,
    PORT_XMIT_WAIT,
    SYMBOL_ERROR_COUNTER, /* the first that counts errors */
    LINK_ERROR_RECOVERY_COUNTER,
    LINK_DOWNED_COUNTER,
    PORT_RCV_ERRORS,
    PORT_RCV_REMOTE_PHYSICAL_ERRORS,
    PORT_RCV_SWITCH_RELAY_ERRORS,
    PORT_XMIT_DISCARDS,
    PACKET_SEQ_ERR,
    LOCAL_ACK_TIMEOUT_ERR,
    COUNTER_COUNT
} Counter;

typedef struct Counters Counters;

/* Borrows all that it is given. `interval_s` is that of the rows; with NAN their number is bounded. */
Counters *counters_new(const Topology *topology, const Flows *flows, Events *events, Recorder *recorder,
                       double interval_s);
void counters_free(Counters *counters);

/* Not for the two data counters, which follow the flows. */
void counters_add(Counters *counters, int port, Counter counter, double amount);
double counters_read(const Counters *counters, int port, Counter counter);

/* Notes the data rate at which a link has trained. */
void counters_set_rate(Counters *counters, int link, double bytes_per_s);

/* Writes rows for the ports that have changed, and from now on goes on doing so by itself. */
void counters_record(Counters *counters);

/* The caller owns the result of saving. Restoring replaces every count. */
json_t *counters_save(const Counters *counters);
void counters_restore(Counters *counters, const json_t *saved);
