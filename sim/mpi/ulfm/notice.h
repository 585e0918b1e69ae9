/* The small messages of ULFM's protocols. They cross the fabric, and need no call of the receiver's. */
#pragma once

#include "sim/mpi/core/communicator.h"

/* What a protocol's notices share. Each one under way holds a reference to it. */
typedef struct Courier {
    Team *team;
    void (*arrived)(struct Courier *courier, int member, int content); /* never for a dead member */
    void (*clear)(struct Courier *courier);
} Courier;

/* Zeroed but for the Courier, which is its first member. Holds a reference to the team. */
void *courier_new(const Courier *fields, size_t size_bytes);
void *courier_ref(Courier *courier);
void courier_unref(Courier *courier);

/* Between members of the team. A dead one sends nothing. */
void notice_send(Courier *courier, int from, int to, int content);
