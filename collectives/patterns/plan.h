/* An algorithm made of other collectives, run one after the other, each among some of the ranks. */
#pragma once

#include "collectives/layout.h"
#include "collectives/patterns/steps.h"

typedef enum {
    TEAM_ALL,
    TEAM_FROM_ROOT, /* all ranks, numbered from the root */
    TEAM_NODE,      /* the ranks of this node; their leader is the root */
    TEAM_LEADERS,   /* each node's leader: its rank in the root's slot, or else its first */
    TEAM_SLOT,      /* each node's rank in this rank's slot */
} Team;

typedef struct {
    Team team;
    Operation operation;
    size_t count;
    Place input, output;
    const Algorithm *algorithm; /* NULL for the selector's choice; it must have a length and one lane */
    Blocks blocks;              /* of a scatterv or a gatherv */
} Stage;

enum { MAX_STAGES = 4 };

typedef struct Plan {
    Stage stages[MAX_STAGES];
    int n_stages;
    size_t scratch_count; /* what the plan keeps for itself, at the start of the buffer */
} Plan;

static inline void plan_add(Plan *plan, Stage stage)
{
    plan->stages[plan->n_stages++] = stage;
}

bool is_node_leader(const Collective *call);

/* Refuses layouts in which a node's blocks do not form one of several equal runs. */
const char *refuse_scattered_nodes(const Collective *call);

/* The descriptor of an algorithm that has a `plan`. */
int plan_length(const Collective *call);
size_t plan_scratch(const Collective *call);
bool plan_round(const Collective *call, int lane, int index, Round *round);
