/* Goes through the schedules of all ranks at once, in an order in which they could run. */
#pragma once

#include "collectives/schedule.h"

/* A member is one lane of one rank: lane * size + rank. Either function may return false to end the walk. */
typedef struct Walker {
    /* Both members are in the round that holds their step. */
    bool (*message)(struct Walker *walker, int sender, const Round *sending, const Step *send, int receiver,
                    const Step *receive);
    /* The round's messages are over; its copies and reductions come now. */
    bool (*round_end)(struct Walker *walker, int member, const Round *round);
} Walker;

/* `call` is that of any rank, and has no blocks of its own. False if the walk was ended, a round has more
 * than 64 steps, or the schedule does not end. */
bool schedule_walk(const Collective *call, Walker *walker);
