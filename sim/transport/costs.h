/* What the software stack adds to the time on the wire. */
#pragma once

#include "sim/transport/config.h"

typedef enum {
    PROTOCOL_EAGER,      /* the data travels with the envelope */
    PROTOCOL_RENDEZVOUS, /* envelope, reply, then the data */
    PROTOCOL_IDEAL,      /* the data moves once both sides have posted, with no handshake */
} Protocol;

typedef enum { CARGO_EAGER, CARGO_ENVELOPE, CARGO_REPLY, CARGO_BULK } Cargo;

typedef struct {
    double send_s;    /* occupies the sender before the first byte leaves */
    double pull_s;    /* occupies the receiver while the bytes move */
    double receive_s; /* follows the arrival of the last byte */
    double wire_bytes;
    double max_bytes_per_s; /* INFINITY if only the links limit it */
} Costs;

Protocol costs_protocol(const TransportConfig *config, size_t size_bytes, bool same_node, bool synchronous);
Costs costs_of_transfer(const TransportConfig *config, Cargo cargo, size_t size_bytes, bool same_node,
                        GpuKernel kernel);

/* Each occupies the rank. */
double costs_call_s(const TransportConfig *config);
double costs_copy_s(const TransportConfig *config, size_t size_bytes);
double costs_reduce_s(const TransportConfig *config, size_t size_bytes);
