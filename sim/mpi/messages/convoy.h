/* A shortcut through the steady rounds of a ring. The lanes run a few rounds message by message. If those are
 * alike, and no other traffic or fault has touched their links, all lanes stop at one round and go on many
 * rounds later, at the times that the messages would have taken. Anything that touches them meanwhile ends
 * the leap there. */
#pragma once

#include "sim/mpi/messages/executor.h"

/* The convoy of the execution's meeting, or NULL if this collective cannot have one. */
Convoy *convoy_join(Execution *execution);

/* Between two rounds. True if the lane must wait for lane_resume. */
bool convoy_holds(Lane *lane);

/* A post of the lane's present round is about to open, or has ended. */
void convoy_mark(const Lane *lane, Post *post, const Step *step);
void convoy_note_done(const Lane *lane, const Post *post);

/* The execution is given up. */
void convoy_leave(Execution *execution);
