#include "sim/mpi/messages/shortcuts/timing_tape.h"

#include "collectives/walk.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/shortcuts/tape.h"

typedef enum { EAGER_MESSAGE, MATCHED_MESSAGE, ROUND_END } EntryKind;

typedef struct {
    EntryKind kind;
    int member, sender;
    double sending_s; /* of the sender's round: up to this message, or all of it */
    double then_s;    /* until the message has arrived, or of the round's copies and reductions */
} Entry;

/* A lane in its present round. */
typedef struct {
    double posted_s, ready_s, received_s;
} Clock;

struct TimingTape {
    int n_ranks, n_members;
    GArray *entries;
    GArray *loads; /* of ChannelSample */
    Clock *clocks;
};

typedef struct {
    Walker walker;
    const Execution *any;
    TimingTape *tape;
    GHashTable *places; /* channel to 1 + its place among the loads */
} Writer;

/* False if the send waits for a handshake, or for its receiver. */
static bool transfer_of(const Writer *writer, int member, const Step *send, Transfer *transfer)
{
    const Collective *call = &writer->any->call;
    const int *members = writer->any->request->comm->team->members;
    *transfer = (Transfer){.from = members[member % call->size],
                           .to = members[send->peer],
                           .rail = send->rail,
                           .size_bytes = send->count * call->element_bytes,
                           .kernel = call->kernel};
    bool same_node = world.ranks[transfer->from].node == world.ranks[transfer->to].node;
    Protocol protocol = costs_protocol(&world.stack, transfer->size_bytes, same_node, false);
    transfer->cargo = protocol == PROTOCOL_IDEAL ? CARGO_BULK : CARGO_EAGER;
    return !call->kernel.in_lock_step && protocol != PROTOCOL_RENDEZVOUS &&
           (protocol == PROTOCOL_EAGER ||
            (double)transfer->size_bytes <= world.stack.network.eager_limit_bytes);
}

/* What the sends of a round, up to `end`, cost the rank's processor. */
static double sending_s(const Writer *writer, int member, const Round *round, const Step *end)
{
    double sum_s = 0;
    Transfer transfer;
    for (const Step *step = round->steps; step < end; step++)
        if (step->kind == STEP_SEND && transfer_of(writer, member, step, &transfer))
            sum_s += transport_costs(world.transport, &transfer).send_s;
    return sum_s;
}

static void add_load(const Writer *writer, int channel, double bytes)
{
    GArray *loads = writer->tape->loads;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(writer->places, GINT_TO_POINTER(channel)));
    if (!place) {
        place = g_array_append_vals(loads, &(ChannelSample){channel}, 1)->len;
        g_hash_table_insert(writer->places, GINT_TO_POINTER(channel), GUINT_TO_POINTER(place));
    }
    g_array_index(loads, ChannelSample, place - 1).bytes += bytes;
}

static bool write_entry(const Writer *writer, Entry entry)
{
    return tape_has_room(g_array_append_val(writer->tape->entries, entry), writer->tape->n_ranks);
}

static bool write_message(Walker *walker, int sender, const Round *sending, const Step *send, int receiver,
                          const Step *receive G_GNUC_UNUSED)
{
    const Writer *writer = (Writer *)walker;
    Transfer transfer;
    double transit_s;
    if (!transfer_of(writer, sender, send, &transfer) ||
        !transport_quote(world.transport, &transfer, &transit_s))
        return false;
    for (int i = 0; transfer.wire_bytes > 0 && i < transfer.flow.path.length; i++)
        add_load(writer, transfer.flow.path.channels[i], transfer.wire_bytes);
    return write_entry(writer,
                       (Entry){transfer.cargo == CARGO_EAGER ? EAGER_MESSAGE : MATCHED_MESSAGE, receiver,
                               sender, sending_s(writer, sender, sending, send + 1), transit_s});
}

static bool write_round_end(Walker *walker, int member, const Round *round)
{
    const Writer *writer = (Writer *)walker;
    double local_s = 0;
    for (const Step *step = round->steps; step < round->steps + round->length; step++)
        local_s += execution_local_step_s(writer->any, step);
    return write_entry(writer,
                       (Entry){ROUND_END, member, member,
                               sending_s(writer, member, round, round->steps + round->length), local_s});
}

TimingTape *timing_tape_new(const Execution *any)
{
    TimingTape *tape = g_new(TimingTape, 1);
    int n_members = collective_lanes(&any->call) * any->call.size;
    *tape = (TimingTape){any->call.size, n_members, g_array_new(false, false, sizeof(Entry)),
                         g_array_new(false, false, sizeof(ChannelSample)), g_new(Clock, n_members)};
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Writer writer = {{write_message, write_round_end}, any, tape, places};
    if (schedule_walk(&any->call, &writer.walker))
        return tape;
    timing_tape_free(tape);
    return NULL;
}

void timing_tape_free(TimingTape *tape)
{
    g_array_unref(tape->entries);
    g_array_unref(tape->loads);
    g_free(tape->clocks);
    g_free(tape);
}

double timing_tape_busy_s(const TimingTape *tape)
{
    return fabric_busiest_s(world.fabric, tape->loads, false);
}

static void play_entry(const Entry *entry, Clock *clocks)
{
    Clock *clock = &clocks[entry->member];
    double sent_s = clocks[entry->sender].ready_s + entry->sending_s;
    if (entry->kind == ROUND_END) {
        clock->posted_s = clock->received_s;
        clock->ready_s = MAX(sent_s, clock->received_s) + entry->then_s;
        return;
    }
    if (entry->kind == MATCHED_MESSAGE)
        sent_s = MAX(clocks[entry->sender].posted_s, clock->posted_s);
    clock->received_s = MAX(clock->received_s, sent_s + entry->then_s);
}

void timing_tape_play(TimingTape *tape, Visit *visits)
{
    for (int member = 0; member < tape->n_members; member++) {
        Visit *visit = &visits[member % tape->n_ranks];
        tape->clocks[member] = (Clock){visit->arrived_s, visit->ready_s, visit->arrived_s};
        visit->ended_s = 0;
    }
    for (guint i = 0; i < tape->entries->len; i++)
        play_entry(&g_array_index(tape->entries, Entry, i), tape->clocks);
    for (int member = 0; member < tape->n_members; member++) {
        Visit *visit = &visits[member % tape->n_ranks];
        visit->ended_s = MAX(visit->ended_s, tape->clocks[member].ready_s);
    }
}

bool timing_tape_carry(const TimingTape *tape)
{
    Flows *flows = fabric_flows(world.fabric);
    bool is_alone = true;
    for (guint i = 0; i < tape->loads->len; i++) {
        const ChannelSample *load = &g_array_index(tape->loads, ChannelSample, i);
        is_alone &= flows_carry_at_once(flows, load->channel, load->bytes);
    }
    return is_alone;
}
