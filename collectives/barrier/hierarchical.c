/* Two-level barrier, as in Open MPI's han.
 * Needs: nothing.
 * Cost:  two barriers in a node and one among the nodes. */
#include "collectives/algorithms.h"
#include "collectives/patterns/plan.h"

static void make_plan(const Collective *call G_GNUC_UNUSED, Plan *plan)
{
    plan_add(plan, (Stage){TEAM_NODE, COLL_BARRIER});
    plan_add(plan, (Stage){TEAM_LEADERS, COLL_BARRIER});
    plan_add(plan, (Stage){TEAM_NODE, COLL_BARRIER});
}

const Algorithm barrier_hierarchical = {
    .name = "hierarchical",
    .help = "Inside each node, among the nodes, and inside each node again",
    .plan = make_plan,
    .scratch_count = plan_scratch,
    .length = plan_length,
    .round = plan_round,
};
