/* A node loses power: its ranks die where they stand and its links go down.
 * Omits: data that the operating system had not yet written to storage. */
#include "fault-models/node/table.h"

static const Param params[] = {{0}};

static void crash_node(Fault *fault, const Hooks *hooks)
{
    hooks->job.crash(hooks->job.self, &fault->cause, fault->target);
    hooks->fabric.impair(hooks->fabric.self, &fault->cause, fault->target, &(Impairment){.down = true});
}

static void boot_node(Fault *fault, const Hooks *hooks)
{
    hooks->fabric.mend(hooks->fabric.self, &fault->cause);
    hooks->job.release(hooks->job.self, &fault->cause);
}

const FaultModel fault_node_crash = {
    .name = "node-crash",
    .help =
        "A node dies with its ranks. It can take a job again after `for`, or else after the restart delay",
    .targets = TARGET(PART_NODE),
    .params = params,
    .reboots = true,
    .begin = crash_node,
    .end = boot_node,
};
