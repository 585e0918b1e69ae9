/* InfiniBand's generations and widths. */
#pragma once

#include <stdbool.h>

typedef enum {
    GENERATION_SDR,
    GENERATION_DDR,
    GENERATION_QDR,
    GENERATION_FDR10,
    GENERATION_FDR,
    GENERATION_EDR,
    GENERATION_HDR,
    GENERATION_NDR,
    GENERATION_XDR,
    GENERATION_COUNT
} Generation;

enum { USUAL_LANES = 4 };

/* NULL-terminated, in the order of the enum. */
extern const char *const generation_names[];

/* Data, after line encoding, in one direction. */
double generation_lane_bytes_per_s(Generation generation);

/* Reads "4xHDR", "1x" or "EDR", in either case, and leaves alone what the text does not give. */
bool link_rate_parse(const char *text, int *lanes, Generation *generation);
