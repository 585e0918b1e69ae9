/* A process is killed, as by SIGKILL, on a node that stays up. */
#include "fault-models/node/table.h"

static void kill_rank(Fault *fault, const Hooks *hooks)
{
    hooks->job.crash(hooks->job.self, &fault->cause, fault->target);
}

const FaultModel fault_rank_crash = {
    .name = "rank-crash",
    .help = "A rank is killed, and its node stays up",
    .targets = TARGET(PART_RANK),
    .begin = kill_rank,
};
