#include "sim/mpi/rma/access.h"

#include "sim/mpi/core/scheduler.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/datatype/reduction.h"
#include "sim/mpi/messages/payload.h"
#include "sim/mpi/rma/errand.h"
#include "sim/mpi/rma/locks.h"

#include <string.h>

typedef struct {
    Errand errand;
    RemoteAccessKind kind;
    Payload origin, remote, result;
    bool carries;
    Tap *origin_tap, *result_tap;
    MPI_Op op;
    Reduction reduction; /* on single numbers */
    char *operand;       /* as it arrives for an update; for a swap, the compared value follows */
    char *outgoing;      /* likewise for a swap, as it leaves */
    char *previous;      /* what an update found */
} RemoteAccess;

static void clear(RemoteAccess *access)
{
    tap_free(access->origin_tap);
    tap_free(access->result_tap);
    payload_clear(&access->origin);
    payload_clear(&access->remote);
    payload_clear(&access->result);
    g_free(access->operand);
    g_free(access->outgoing);
    g_free(access->previous);
}

static void update(RemoteAccess *access)
{
    size_t size_bytes = MIN(payload_size_bytes(&access->origin), access->errand.receive.size_bytes);
    char *cells = access->remote.bytes;
    if (access->kind != ACCESS_UPDATE)
        access->previous = g_memdup2(cells, payload_size_bytes(&access->remote));
    if (size_bytes == 0)
        return;
    if (access->op != MPI_REPLACE)
        access->reduction.apply(&access->reduction, access->operand, cells,
                                size_bytes / access->reduction.type->size_bytes);
    else if (access->kind != ACCESS_COMPARE_AND_SWAP ||
             memcmp(cells, access->operand + size_bytes, size_bytes) == 0)
        memcpy(cells, access->operand, size_bytes);
    payload_write(&access->remote, size_bytes);
}

static void serve(Errand *errand)
{
    RemoteAccess *access = (RemoteAccess *)errand;
    if (access->carries && access->kind == ACCESS_PUT)
        payload_write(&access->remote, errand->receive.size_bytes);
    else if (access->carries)
        payload_read(&access->remote);
    if (access->carries && errand->is_ordered)
        update(access);
    void *found = access->kind == ACCESS_GET ? access->remote.bytes : access->previous;
    errand_answer(errand, errand->fetches
                              ? (Load){found, access->result.bytes, payload_size_bytes(&access->remote)}
                              : (Load){0});
}

static void finish(Errand *errand)
{
    RemoteAccess *access = (RemoteAccess *)errand;
    if (access->carries && errand->fetches) {
        tap_receive(access->result_tap, access->result.type, &errand->receive);
        payload_write(&access->result, errand->receive.size_bytes);
    }
    clear(access);
}

static bool contains(Region region, uintptr_t low, uintptr_t high)
{
    return low >= (uintptr_t)region.base && low <= high && high <= (uintptr_t)region.base + region.size_bytes;
}

static int init_remote(Payload *remote, const Window *target, const AccessArguments *arguments)
{
    uintptr_t base = target->flavor == MPI_WIN_FLAVOR_DYNAMIC ? 0 : (uintptr_t)target->region.base;
    uintptr_t start = base + (uintptr_t)arguments->displacement * target->unit_bytes;
    int error = payload_init(remote, start ? (void *)start : MPI_BOTTOM, arguments->count, arguments->type);
    if (error || payload_size_bytes(remote) == 0)
        return error;
    ptrdiff_t low, high;
    datatype_span(remote->type, remote->count, &low, &high);
    bool fits = base && contains(target->region, start + low, start + high);
    for (guint i = target->attached->len; !fits && i > 0; i--)
        fits = contains(g_array_index(target->attached, Region, i - 1), start + low, start + high);
    return fits ? MPI_SUCCESS : MPI_ERR_RMA_RANGE;
}

static int init_update(RemoteAccess *access)
{
    if (access->op == MPI_REPLACE || access->op == MPI_NO_OP || payload_size_bytes(&access->origin) == 0)
        return MPI_SUCCESS;
    Datatype *number = access->remote.type->made_of;
    if (!number || !access->origin.type->made_of || number->kind != access->origin.type->made_of->kind)
        return MPI_ERR_TYPE;
    int error = reduction_init(&access->reduction, access->op, number);
    return error || access->reduction.user_function ? MPI_ERR_OP : MPI_SUCCESS;
}

static int init_items(Payload *payload, Items items)
{
    return payload_init(payload, items.buffer, items.count, items.type);
}

static int init(RemoteAccess *access, const Window *target, const AccessArguments *arguments)
{
    int error = init_remote(&access->remote, target, arguments);
    if (!error && access->kind != ACCESS_GET && access->op != MPI_NO_OP)
        error = init_items(&access->origin, arguments->origin);
    if (!error && access->errand.fetches)
        error = init_items(&access->result, arguments->result);
    if (error)
        return error;
    size_t size_bytes = payload_size_bytes(&access->remote);
    if (payload_size_bytes(&access->origin) > size_bytes ||
        (access->errand.fetches && size_bytes > payload_size_bytes(&access->result)))
        return MPI_ERR_TRUNCATE;
    if (access->kind == ACCESS_COMPARE_AND_SWAP && !arguments->compared)
        return MPI_ERR_BUFFER;
    return access->errand.is_ordered ? init_update(access) : MPI_SUCCESS;
}

static Load open_buffers(RemoteAccess *access, const void *compared)
{
    size_t size_bytes = payload_size_bytes(&access->origin);
    Load load = {
        .size_bytes = compared ? 2 * size_bytes : size_bytes, access->origin_tap, access->origin.type};
    access->carries = world_carries(payload_size_bytes(&access->remote));
    if (!access->carries)
        return load;
    payload_open(&access->origin, access->origin_tap != NULL);
    payload_open(&access->remote, false);
    payload_open(&access->result, false);
    payload_read(&access->origin);
    load.from = access->origin.bytes;
    load.to =
        access->kind == ACCESS_PUT ? access->remote.bytes : (access->operand = g_malloc0(load.size_bytes));
    if (compared) {
        load.from = access->outgoing = g_malloc(load.size_bytes);
        datatype_pack(access->origin.type, access->origin.buffer, 1, access->outgoing);
        datatype_pack(access->origin.type, compared, 1, access->outgoing + size_bytes);
    }
    return load;
}

/* To a fault, the data that leaves is a send and the data that comes back is a receive. */
static void show_to_faults(RemoteAccess *access, Rank *rank)
{
    if (access->origin.type)
        access->origin_tap = tap_part(rank, true, &access->origin);
    if (access->result.type && rank->life == RANK_ALIVE)
        access->result_tap = tap_part(rank, false, &access->result);
    if (rank->life != RANK_ALIVE)
        scheduler_park_for_ever(rank);
}

int access_start(Window *window, const AccessArguments *arguments, MPI_Request *request)
{
    static const ErrandKind accessing = {serve, finish};
    if (arguments->target == MPI_PROC_NULL) {
        if (request)
            *request = (MPI_Request)errand_request_new(window->comm, NULL);
        return MPI_SUCCESS;
    }
    if (arguments->target < 0 || arguments->target >= window->comm->team->size)
        return MPI_ERR_RANK;
    RemoteAccessKind kind = arguments->kind;
    RemoteAccess *access = g_new(RemoteAccess, 1);
    *access = (RemoteAccess){{&accessing, window, window_peer(window, arguments->target),
                              .is_ordered = kind >= ACCESS_UPDATE,
                              .fetches = kind != ACCESS_PUT && kind != ACCESS_UPDATE},
                             kind,
                             .op = arguments->op};
    rank_settle(window->comm->owner);
    int error = window_admit(window, access->errand.peer);
    if (!error)
        error = init(access, window->members->windows[arguments->target], arguments);
    if (error) {
        clear(access);
        g_free(access);
        return error;
    }
    show_to_faults(access, window->comm->owner);
    if (request)
        *request = (MPI_Request)errand_request_new(window->comm, &access->errand);
    errand_start(&access->errand, open_buffers(access, arguments->compared));
    return MPI_SUCCESS;
}
