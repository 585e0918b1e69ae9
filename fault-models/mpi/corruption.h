/* What the faults that corrupt data share. */
#pragma once

#include "fault-models/node/table.h"

typedef enum { IN_SEND, IN_RECEIVE, IN_HOP } Where;

/* The first member of such a model's config, whose table starts with SPOT_PARAMS. */
typedef struct {
    int where;
    int hop;
    int element, elements;
} Spot;

extern const char *const where_names[];

// clang-format off
#define SPOT_PARAMS(elements_help)                                                                          \
    {"where", PARAM_CHOICE, offsetof(Spot, where), .choices = where_names,                                  \
     .help = "In what the rank sends (the default), in what it receives, or on one hop"},                   \
    {"hop", PARAM_INT, offsetof(Spot, hop), .min = 1,                                                       \
     .help = "Which of the messages that the rank sends inside the call; implies where=hop"},               \
    {"element", PARAM_INT, offsetof(Spot, element),                                                         \
     .help = "The first number struck, counted from 0 in the buffer or the message; by default a random one"}, \
    {"elements", PARAM_INT, offsetof(Spot, elements), .min = 1, .help = (elements_help)}
// clang-format on

bool spot_check(const FaultSpec *spec, GError **error);
unsigned spot_needs(const void *config);
Tampering spot_tampering(const Fault *fault, bool (*corrupt)(Fault *fault, Numbers numbers));

/* Narrows `numbers` to those that the fault strikes: without `elements`, one if `is_single`, else all from
 * `element` on. False if there are none. */
bool spot_narrow(Fault *fault, bool is_single, Numbers *numbers);

/* False if the bytes were so already. */
bool numbers_overwrite(Fault *fault, Numbers numbers, const void *bytes);

/* For real numbers. */
double numbers_get(Numbers numbers, size_t index);
void numbers_set(Numbers numbers, size_t index, double value);
