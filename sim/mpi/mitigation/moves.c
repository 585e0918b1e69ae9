#include "sim/mpi/mitigation/moves.h"

#include "sim/fabric/reach.h"
#include "sim/mpi/core/nodes.h"
#include "sim/mpi/core/world.h"
#include "sim/recovery/allocation.h"

#include <math.h>

enum { NONE = -1 };

/* A role is the ranks that a node has now, or their absence; it is numbered as that node. */
typedef struct {
    const Findings *findings;
    int n_nodes;
    int *places; /* of each role */
    bool *is_spare;
    bool minds_sharing;
    int n_shared_before; /* what the job had anyway, at which a search can stop */
} Plan;

static void exchange(Plan *plan, int role, int other)
{
    int place = plan->places[role];
    plan->places[role] = plan->places[other];
    plan->places[other] = place;
}

static bool is_slow(const Plan *plan, int role)
{
    return plan->findings->is_slow_node[plan->places[role]];
}

/* A rank keeps its adapter's number and its measured compute. */
static bool may_exchange(const Plan *plan, int role, int other)
{
    return role != other && (nodes_has_ranks(other) || (plan->is_spare[other] && !is_slow(plan, other))) &&
           platform_node_hcas(world.platform, role) == platform_node_hcas(world.platform, other) &&
           platform_node_speed(world.platform, role) == platform_node_speed(world.platform, other);
}

static bool crosses_slow_link(const Plan *plan, int rank)
{
    Path path;
    int length = validation_ring_path(rank, plan->places, &path) ? path.length : 0;
    for (int hop = 0; hop < length; hop++)
        if (plan->findings->is_slow_channel[path.channels[hop]])
            return true;
    return false;
}

static int count_slow_edges(const Plan *plan)
{
    int count = 0;
    for (int rank = 0; rank < world.n_ranks; rank++)
        count += crosses_slow_link(plan, rank);
    return count;
}

/* Each hop of a ring edge over a channel that another edge has taken: the two then get half the rate. Marks
 * the ranks of both in `shares`, unless that is NULL. */
static int count_shared_hops(const Plan *plan, bool *shares)
{
    if (!plan->minds_sharing)
        return 0;
    g_autofree int *takers = g_new0(int, 2 * platform_count(world.platform, PART_LINK));
    int count = 0;
    for (int rank = 0; rank < world.n_ranks; rank++) {
        Path path;
        int length = validation_ring_path(rank, plan->places, &path) ? path.length : 0;
        for (int hop = 0; hop < length; hop++) {
            int *taker = &takers[path.channels[hop]]; /* 1 + a rank */
            count += *taker > 0;
            if (*taker && shares)
                shares[rank] = shares[*taker - 1] = true;
            *taker = 1 + rank;
        }
    }
    return count;
}

/* Slow edges, with added sharing as a fraction that breaks ties. */
static double strain(const Plan *plan)
{
    int n_added = MAX(0, count_shared_hops(plan, NULL) - plan->n_shared_before);
    return count_slow_edges(plan) + n_added / (n_added + 1.0);
}

static double strain_if_exchanged(Plan *plan, int role, int other)
{
    exchange(plan, role, other);
    double result = strain(plan);
    exchange(plan, role, other);
    return result;
}

/* Makes the exchange of one end of the edge that leaves the least strain, if that is less than now. */
static void reroute_edge(Plan *plan, int rank)
{
    int ends[] = {world.ranks[validation_successor(rank)].node, world.ranks[rank].node};
    double least = strain(plan);
    int best_end = NONE, best_other = NONE;
    for (int i = 0; i < 2 * plan->n_nodes && least > 0; i++) {
        int end = ends[i / plan->n_nodes], other = i % plan->n_nodes;
        if (!may_exchange(plan, end, other))
            continue;
        double left = strain_if_exchanged(plan, end, other);
        if (left < least) {
            least = left;
            best_end = end;
            best_other = other;
        }
    }
    if (best_end != NONE)
        exchange(plan, best_end, best_other);
}

/* Moves made so far may have left ring edges on one link. */
static void part_edges(Plan *plan)
{
    for (double before = INFINITY, now = strain(plan); now > 0 && now < before;) {
        before = now;
        g_autofree bool *shares = g_new0(bool, world.n_ranks);
        count_shared_hops(plan, shares);
        for (int rank = 0; rank < world.n_ranks; rank++)
            if (shares[rank])
                reroute_edge(plan, rank);
        now = strain(plan);
    }
}

/* The first that will do or, if sharing counts, the one that leaves the least strain. */
static int choose_spare(Plan *plan, int role)
{
    double least = INFINITY;
    int best = NONE;
    for (int spare = 0; spare < plan->n_nodes && least > 0; spare++) {
        if (!plan->is_spare[spare] || !may_exchange(plan, role, spare))
            continue;
        double left = plan->minds_sharing ? strain_if_exchanged(plan, role, spare) : 0;
        if (left < least) {
            least = left;
            best = spare;
        }
    }
    return best;
}

static void replace_stragglers(Plan *plan)
{
    for (int role = 0; role < plan->n_nodes; role++) {
        int spare = nodes_has_ranks(role) && is_slow(plan, role) ? choose_spare(plan, role) : NONE;
        if (spare != NONE)
            exchange(plan, role, spare);
    }
}

/* The nodes of one ring are one stage of a pipeline. Each is labelled with a node of its stage. */
static int *label_stages(int n_nodes)
{
    g_autofree int *next = g_new(int, n_nodes);
    int *stages = g_new(int, n_nodes);
    for (int node = 0; node < n_nodes; node++)
        next[node] = stages[node] = NONE;
    for (int rank = 0; rank < world.n_ranks; rank++)
        if (validation_successor(rank) != NO_SUCCESSOR)
            next[world.ranks[rank].node] = world.ranks[validation_successor(rank)].node;
    for (int first = 0; first < n_nodes; first++)
        for (int node = first; node != NONE && stages[node] == NONE; node = next[node])
            stages[node] = first;
    return stages;
}

/* Into the stage that has the most already, as far as it has room. */
static void gather_stragglers(Plan *plan)
{
    g_autofree int *stages = label_stages(plan->n_nodes), *n_slow = g_new0(int, plan->n_nodes);
    int stage = 0;
    for (int role = 0; role < plan->n_nodes; role++)
        if (nodes_has_ranks(role) && is_slow(plan, role) && ++n_slow[stages[role]] > n_slow[stage])
            stage = stages[role];
    for (int role = 0; role < plan->n_nodes; role++) {
        bool is_outside = nodes_has_ranks(role) && stages[role] != stage;
        for (int other = 0; is_outside && other < plan->n_nodes && is_slow(plan, role); other++)
            if (stages[other] == stage && !is_slow(plan, other) && may_exchange(plan, role, other))
                exchange(plan, role, other);
    }
}

static bool *find_spares(int n_nodes)
{
    g_autofree int *nodes = g_new(int, world.n_ranks);
    for (int rank = 0; rank < world.n_ranks; rank++)
        nodes[rank] = world.ranks[rank].node;
    g_autofree bool *reachable = fabric_reachable_nodes(world.fabric);
    g_autofree NodeState *states = g_new(NodeState, n_nodes);
    for (int node = 0; node < n_nodes; node++)
        states[node] = nodes_is_down(node) || !reachable[node] ? NODE_UNUSABLE : NODE_SOUND;
    return allocation_find_spares(&(Allocation){world.platform, world.recovery->spares, world.n_ranks, nodes},
                                  states);
}

int *moves_plan(const Findings *findings, MoveStyle style)
{
    bool uses_spares = style != MOVES_WITHIN_JOB;
    int n_nodes = platform_count(world.platform, PART_NODE);
    g_autofree bool *is_spare = uses_spares ? find_spares(n_nodes) : g_new0(bool, n_nodes);
    g_autofree int *places = g_new(int, n_nodes);
    for (int node = 0; node < n_nodes; node++)
        places[node] = node;
    Plan plan = {findings, n_nodes, places, is_spare, .minds_sharing = style == MOVES_KEEPING_RINGS_APART};
    plan.n_shared_before = count_shared_hops(&plan, NULL);
    if (uses_spares)
        replace_stragglers(&plan);
    else
        gather_stragglers(&plan);
    for (int rank = 0; rank < world.n_ranks; rank++)
        if (crosses_slow_link(&plan, rank))
            reroute_edge(&plan, rank);
    if (plan.minds_sharing)
        part_edges(&plan);
    for (int node = 0; node < n_nodes; node++)
        if (places[node] != node)
            return g_steal_pointer(&places);
    return NULL;
}

char *moves_make(const int *places)
{
    int n_nodes = platform_count(world.platform, PART_NODE);
    g_autofree const char **names = g_new0(const char *, n_nodes);
    GString *text = g_string_new(NULL);
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++) {
        int place = places[rank->node];
        if (place == rank->node)
            continue;
        if (!names[place]) {
            g_autofree char *name = platform_name(world.platform, (Part){PART_NODE, place});
            names[place] = g_intern_string(name);
            g_string_append_printf(text, "%s%s replaces %s", text->len ? ", " : "", name, rank->host_name);
        }
        rank->node = place;
        rank->host_name = names[place];
        transport_move(world.transport, rank->index, place);
    }
    nodes_take_ranks();
    tenants_disturb_all(fabric_flows(world.fabric));
    return g_string_free(text, false);
}
