/* A fault as the layers that it strikes know it. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t hits; /* transfers, bursts of compute, calls or ranks of the job that it touched */
} Cause;
