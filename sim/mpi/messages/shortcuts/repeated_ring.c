#include "sim/mpi/messages/shortcuts/repeated_ring.h"

#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/shortcuts/backoff.h"
#include "sim/mpi/messages/shortcuts/likeness.h"

enum { MOST_RECORDINGS = 16, MOST_ROUNDS = 256 };

typedef struct {
    Likeness likeness;
    int from_round, to_round;
    Pace *paces; /* NULL until a call has been watched */
    GArray *samples;
    uint64_t n_fabric_changes;
    double length_s; /* at most, from the last arrival */
    Backoff backoff;
} Recording;

/* A communicator's. */
typedef struct {
    Tenant tenant;
    struct RepeatedRing *current; /* that watches or is to leap */
    Recording recordings[MOST_RECORDINGS];
    int n_recordings;
} Memory;

typedef struct RepeatedRing {
    Convoy convoy;
    Memory *memory;
    Recording *recording;
} RepeatedRing;

static void forget(Recording *recording)
{
    g_clear_pointer(&recording->paces, g_free);
    g_clear_pointer(&recording->samples, g_array_unref);
}

static void retire(Convoy *convoy)
{
    RepeatedRing *ring = (RepeatedRing *)convoy;
    if (ring->memory->current == ring)
        ring->memory->current = NULL;
}

/* Whether messages still queue as the call ends. A leap would lose them. */
static bool ends_in_a_queue(const Convoy *convoy)
{
    const Watch *last = convoy->watches + (convoy->n_watched - 1) * convoy->n_members;
    for (int i = 0; i < convoy->n_members; i++) {
        const Passage *passage = &last[i].incoming;
        if (passage->drained_s - passage->wire_s - passage->due_s > passage->wire_s / 100 + 1e-9)
            return true;
    }
    return false;
}

static void watched(Convoy *convoy, const Execution *any)
{
    (void)any;
    Recording *recording = ((RepeatedRing *)convoy)->recording;
    retire(convoy);
    int n_members = convoy->n_members;
    recording->paces = g_new(Pace, (size_t)convoy->n_watched * n_members);
    /* Lanes that share a link would meet differently if the ranks came at other times. */
    bool usable = convoy_was_left_alone(convoy) && !convoy->tenant->samples_share && !ends_in_a_queue(convoy);
    recording->length_s = 0;
    for (int round = 0; usable && round < convoy->n_watched; round++) {
        Pace *paces = recording->paces + round * n_members;
        usable = ring_pace_fit(convoy->watches + round * n_members, n_members, 1, paces);
        recording->length_s += usable ? ring_pace_longest_s(paces, n_members) : 0;
    }
    recording->samples = tenant_copy_samples(convoy->tenant);
    recording->n_fabric_changes = tenants_changes(convoy->tenant->flows);
    if (!usable) {
        forget(recording);
        backoff_lengthen(&recording->backoff);
    }
}

static void landed(Convoy *convoy, const Execution *any)
{
    (void)any;
    retire(convoy);
}

static void disturbed(Tenant *tenant)
{
    RepeatedRing *ring = OWNER_OF(tenant, Memory, tenant)->current;
    if (!ring || (ring->convoy.phase != CONVOY_GATHERING && ring->convoy.phase != CONVOY_LEAPING))
        return;
    if (!ring->recording->backoff.calls_to_pass)
        backoff_lengthen(&ring->recording->backoff);
    convoy_disturb(&ring->convoy);
}

/* The messages of abandoned collectives may outlive the communicator, so the tenant's own bytes are kept. */
static void memory_clear(void *data)
{
    Memory *memory = data;
    for (int i = 0; i < memory->n_recordings; i++)
        forget(&memory->recordings[i]);
    tenant_clear(&memory->tenant);
    if (!world.has_faults)
        g_free(memory);
}

static Memory *memory_of(Team *team)
{
    if (!team->memory) {
        Memory *memory = team->memory = g_new0(Memory, 1);
        team->free_memory = memory_clear;
        tenant_init(&memory->tenant, fabric_flows(world.fabric), disturbed);
    }
    return team->memory;
}

static void find_rounds(Recording *recording, const Execution *execution)
{
    Round round = {0};
    recording->from_round = G_MAXINT;
    for (int index = 0;
         index <= MOST_ROUNDS && execution->algorithm->round(&execution->call, 0, index, &round); index++) {
        for (; round.length; round.length--) {
            if (round.steps[round.length - 1].kind == STEP_SEND) {
                recording->from_round = MIN(recording->from_round, index);
                recording->to_round = index + 1;
            }
        }
    }
    g_free(round.steps);
}

static Recording *recording_for(Memory *memory, const Execution *execution)
{
    for (int i = 0; i < memory->n_recordings; i++)
        if (execution_is_like(execution, &memory->recordings[i].likeness))
            return &memory->recordings[i];
    if (memory->n_recordings == MOST_RECORDINGS)
        return NULL;
    Recording *recording = &memory->recordings[memory->n_recordings++];
    recording->likeness = likeness_of(execution);
    find_rounds(recording, execution);
    return recording;
}

Convoy *repeated_ring_new(const Execution *execution)
{
    static const ConvoyKind kind = {watched, landed, retire};
    Memory *memory = memory_of(execution->request->comm->team);
    Recording *recording = recording_for(memory, execution);
    if (!recording || recording->from_round >= recording->to_round)
        return NULL;
    RepeatedRing *ring = convoy_new(&kind, sizeof *ring, execution, &memory->tenant);
    ring->memory = memory;
    ring->recording = recording;
    if (memory->current && memory->current->convoy.phase != CONVOY_RUNNING)
        return &ring->convoy;
    if (backoff_passes(&recording->backoff))
        return &ring->convoy;
    if (recording->n_fabric_changes != tenants_changes(memory->tenant.flows))
        forget(recording);
    int n_rounds = recording->to_round - recording->from_round;
    double latest_s = events_next_upset_s(world.events) - recording->length_s;
    if (!recording->paces)
        convoy_watch(&ring->convoy, recording->from_round, n_rounds, n_rounds);
    else if (world_now_s() + recording->length_s < latest_s &&
             tenant_claim(&memory->tenant, recording->samples))
        convoy_leap(&ring->convoy, recording->from_round, recording->to_round, recording->paces, true,
                    latest_s);
    memory->current = ring;
    return &ring->convoy;
}
