/* Values of a step's `rail` for collectives that the switches carry out. */
#pragma once

enum {
    /* A send that is timed as the sender's stream into the aggregation tree, with the result coming back. */
    RAIL_AGGREGATED = -2,
    /* A step that stands for what the switches do. It takes no time and touches no link. */
    RAIL_IN_SWITCHES = -3
};
