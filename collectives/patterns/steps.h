/* The words in which algorithms write their rounds. */
#pragma once

#include "collectives/schedule.h"

#include <glib.h>

enum { ANY_RAIL = -1 };

static inline Place in_input(ptrdiff_t offset)
{
    return (Place){BUFFER_INPUT, offset};
}

static inline Place in_output(ptrdiff_t offset)
{
    return (Place){BUFFER_OUTPUT, offset};
}

static inline Place in_scratch(ptrdiff_t offset)
{
    return (Place){BUFFER_SCRATCH, offset};
}

static inline Place place_after(Place place, ptrdiff_t count)
{
    return (Place){place.buffer, place.offset + count};
}

void round_grow(Round *round);

/* Steps are built in place: a copy would stall on the narrow stores that made it. */
static inline Step *round_extend(Round *round)
{
    if (G_UNLIKELY(round->length == round->capacity))
        round_grow(round);
    return &round->steps[round->length++];
}

static inline void round_send_on(Round *round, int rail, int peer, Place from, size_t count)
{
    *round_extend(round) =
        (Step){.kind = STEP_SEND, .peer = peer, .rail = rail, .from = from, .count = count};
}

static inline void round_send(Round *round, int peer, Place from, size_t count)
{
    round_send_on(round, ANY_RAIL, peer, from, count);
}

static inline void round_receive(Round *round, int peer, Place to, size_t count)
{
    *round_extend(round) =
        (Step){.kind = STEP_RECEIVE, .peer = peer, .rail = ANY_RAIL, .to = to, .count = count};
}

static inline void round_copy(Round *round, Place from, Place to, size_t count)
{
    if (count && (from.buffer != to.buffer || from.offset != to.offset))
        *round_extend(round) = (Step){.kind = STEP_COPY, .from = from, .to = to, .count = count};
}

/* to = from OP to */
static inline void round_reduce(Round *round, Place from, Place to, size_t count)
{
    if (count)
        *round_extend(round) = (Step){.kind = STEP_REDUCE, .from = from, .to = to, .count = count};
}

/* Messages without data. */
static inline void round_notify(Round *round, int peer)
{
    round_send(round, peer, in_scratch(0), 0);
}

static inline void round_await(Round *round, int peer)
{
    round_receive(round, peer, in_scratch(0), 0);
}

/* `value` modulo `size`, for values from -size to 2 size - 1. */
static inline int wrap(int value, int size)
{
    return value < 0 ? value + size : value >= size ? value - size : value;
}

static inline int floor_log2(int value)
{
    return 31 - __builtin_clz((unsigned)value);
}

static inline int ceil_log2(int value)
{
    return value > 1 ? floor_log2(value - 1) + 1 : 0;
}

static inline bool is_power_of_two(int value)
{
    return (value & (value - 1)) == 0;
}

static inline size_t divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

/* How many blocks a linear algorithm keeps in flight: enough to fill a link, and few enough to simulate. */
int blocks_in_flight(size_t block_bytes);

/* Parts of descriptors that many algorithms share. */
const char *refuse_non_commutative(const Collective *call);
size_t scratch_for_vector(const Collective *call);
int length_of_size(const Collective *call);
