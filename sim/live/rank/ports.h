/* The counters of this host's InfiniBand ports, as rows of ports.csv. */
#pragma once

#include <stdbool.h>

typedef struct Ports Ports;

/* NULL if the host has none. Counts start from what they are now. */
Ports *ports_new(void);

/* Does nothing within a second of the last sample, unless the run is over. */
void ports_sample(Ports *ports, bool is_last);
