/* What a fault can do to nodes and ranks. */
#pragma once

#include "sim/base/cause.h"
#include "sim/base/part.h"

typedef struct {
    void *self;
    /* Kills the ranks of a node, which takes no job until `release`; or kills one rank. */
    void (*crash)(void *self, Cause *cause, Part part);
    /* Makes the compute of a node or a rank take `slowdown` times as long. A second call replaces the first.
     */
    void (*slow)(void *self, Cause *cause, Part part, double slowdown);
    /* Stops the ranks of a node, or one rank, while their adapters go on answering. */
    void (*freeze)(void *self, Cause *cause, Part part);
    /* Ends whatever this cause does. */
    void (*release)(void *self, Cause *cause);
    /* Ends the run as bad input. */
    void (*refuse)(void *self, const char *why);
} JobHooks;
