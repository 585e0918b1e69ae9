/* Reads and writes. Each moves its bytes in the call that starts it; a collective one also has a barrier. */
#include "sim/mpi/comm/conference.h"
#include "sim/mpi/core/disks.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/datatype/status.h"
#include "sim/mpi/io/file.h"
#include "sim/mpi/messages/payload.h"
#include "sim/mpi/process/files.h"

typedef enum { AT_OFFSET, AT_OWN_POINTER, AT_SHARED_POINTER, IN_RANK_ORDER } Placing;
typedef enum { ALONE, TOGETHER } Company;

typedef struct {
    Placing placing;
    Company company;
    MPI_Offset offset;
    bool writes;
    const void *buffer;
    int count;
    MPI_Datatype type;
} FileAccess;

typedef struct {
    bool are_placed;
    MPI_Offset by_rank[]; /* lengths at first, and then positions */
} Turns;

static void release_turns(void *turns)
{
    g_rc_box_release(turns);
}

static MPI_Offset advance(MPI_Offset *pointer, MPI_Offset length)
{
    *pointer += length;
    return *pointer - length;
}

static int take_turn(OpenFile *file, MPI_Offset length, MPI_Offset *position)
{
    int size = file->comm->team->size;
    Conference conference;
    Turns *turns = conference_open(&conference, file->comm, sizeof length,
                                   sizeof *turns + size * sizeof length, release_turns);
    turns->by_rank[file->comm->rank] = length;
    if (conference_hold(&conference) && !turns->are_placed) {
        for (int i = 0; i < size; i++)
            turns->by_rank[i] = advance(&file->shared->position, turns->by_rank[i]);
        turns->are_placed = true;
    }
    *position = turns->by_rank[file->comm->rank];
    return conference_close(&conference);
}

static int find_position(OpenFile *file, const FileAccess *access, size_t size_bytes, MPI_Offset *position)
{
    MPI_Offset length = (MPI_Offset)(size_bytes / file->view.element->size_bytes);
    if (access->placing == IN_RANK_ORDER)
        return take_turn(file, length, position);
    rank_settle(file->comm->owner);
    *position =
        access->placing == AT_OFFSET
            ? access->offset
            : advance(access->placing == AT_OWN_POINTER ? &file->position : &file->shared->position, length);
    return MPI_SUCCESS;
}

static int check_access(const OpenFile *file, const FileAccess *access, size_t size_bytes)
{
    if (file->mode & (access->writes ? MPI_MODE_RDONLY : MPI_MODE_WRONLY))
        return access->writes ? MPI_ERR_READ_ONLY : MPI_ERR_ACCESS;
    if ((file->mode & MPI_MODE_SEQUENTIAL) && access->placing < AT_SHARED_POINTER)
        return MPI_ERR_UNSUPPORTED_OPERATION;
    if (size_bytes % file->view.element->size_bytes)
        return MPI_ERR_TYPE;
    return access->offset < 0 ? MPI_ERR_ARG : MPI_SUCCESS;
}

/* For a buffer that is timed but not touched. A write leaves a hole, up to its last element. */
static ptrdiff_t pretend(const OpenFile *file, MPI_Offset position, size_t size_bytes, bool writes)
{
    Rank *rank = file->comm->owner;
    size_t element_bytes = file->view.element->size_bytes;
    MPI_Offset length = (MPI_Offset)(size_bytes / element_bytes), file_bytes = 0;
    if (!writes && file_size(file, &file_bytes) != MPI_SUCCESS)
        return -1;
    if (!writes)
        length = CLAMP(view_end(&file->view, file_bytes) - position, 0, length);
    size_bytes = length * element_bytes;
    disks_transfer(rank, disks_is_memory_path(file->path) ? DISK_MEMORY : DISK_SHARED,
                   (double)(size_bytes - (writes ? element_bytes : 0)), writes);
    g_autofree void *zeros = g_malloc0(element_bytes);
    if (writes && view_move(&file->view, *rank_process(rank), file->shared->fd, position + length - 1, zeros,
                            element_bytes, true) < 0)
        return -1;
    return (ptrdiff_t)size_bytes;
}

static ptrdiff_t move_payload(const OpenFile *file, Payload *payload, MPI_Offset position, bool writes)
{
    Process *process = *rank_process(file->comm->owner);
    size_t size_bytes = payload_size_bytes(payload);
    if (!world_carries(size_bytes))
        return pretend(file, position, size_bytes, writes);
    payload_open(payload, false);
    if (writes)
        payload_read(payload);
    /* With the time paid beforehand, no other rank runs between the pieces. */
    if (file->is_atomic)
        files_prepay(process, file->shared->fd, (off_t)size_bytes, writes);
    ptrdiff_t moved_bytes =
        view_move(&file->view, process, file->shared->fd, position, payload->bytes, size_bytes, writes);
    if (!writes && moved_bytes > 0)
        payload_write(payload, moved_bytes);
    return moved_bytes;
}

static int move_bytes(OpenFile *file, const FileAccess *access, MPI_Status *status)
{
    Payload payload;
    MPI_Offset position = 0;
    int error = payload_init(&payload, access->buffer, access->count, access->type);
    size_t size_bytes = payload_size_bytes(&payload);
    if (!error)
        error = check_access(file, access, size_bytes);
    if (!error)
        error = find_position(file, access, size_bytes, &position);
    ptrdiff_t moved_bytes = error ? 0 : move_payload(file, &payload, position, access->writes);
    if (moved_bytes < 0)
        error = file_error();
    /* A read stops at the end of the file. */
    if (!error && access->placing == AT_OWN_POINTER)
        file->position = position + (MPI_Offset)(moved_bytes / file->view.element->size_bytes);
    payload_clear(&payload);
    status_set_empty(status);
    if (status)
        status_set_bytes(status, error ? 0 : moved_bytes);
    return error;
}

/* A rank whose own part fails still takes part in the barrier. */
static int move_and_meet(OpenFile *file, const FileAccess *access, MPI_Status *status)
{
    int error = move_bytes(file, access, status);
    int barrier_error = access->company == TOGETHER ? collective_barrier(file->comm) : MPI_SUCCESS;
    return error ? error : barrier_error;
}

static int blocking(Rank *rank, MPI_File handle, FileAccess access, MPI_Status *status)
{
    OpenFile *file = file_of(handle);
    return file_leave(rank, file, file ? move_and_meet(file, &access, status) : MPI_ERR_FILE);
}

/* The request is a barrier, among the file's ranks or with itself alone. */
static int immediate(Rank *rank, MPI_File handle, FileAccess access, MPI_Request *out)
{
    OpenFile *file = file_of(handle);
    MPI_Status status;
    Request *request;
    int error = file && out ? move_bytes(file, &access, &status) : MPI_ERR_ARG;
    if (!error)
        error = collective_request_new(access.company == TOGETHER ? file->comm : comm_of(rank, MPI_COMM_SELF),
                                       &(CollectiveArguments){COLL_BARRIER}, &request);
    if (!error) {
        request_run(request, out, MPI_STATUS_IGNORE);
        status_set_bytes(&request->status, status_bytes(&status));
    }
    return file_leave(rank, file, error);
}

static int begin_split(Rank *rank, MPI_File handle, FileAccess access)
{
    OpenFile *file = file_of(handle);
    int error = file && !file->is_in_split ? move_and_meet(file, &access, &file->split_status) : MPI_ERR_IO;
    if (!error)
        file->is_in_split = true;
    return file_leave(rank, file, error);
}

static int end_split(Rank *rank, MPI_File handle, MPI_Status *status)
{
    OpenFile *file = file_of(handle);
    if (!file || !file->is_in_split)
        return file_leave(rank, file, MPI_ERR_IO);
    file->is_in_split = false;
    if (status)
        *status = file->split_status;
    return file_leave(rank, file, MPI_SUCCESS);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): some parameters are types. */
#define ACCESS(writes, placing, company, offset) \
    ((FileAccess){placing, company, offset, writes, buffer, count, type})

/* The trailing arguments are the parameters before the buffer. */
#define BLOCKING_AND_NOT(name, Buffer, access, ...)                                          \
    EXPORTED int MPI_File_##name(__VA_ARGS__, Buffer *buffer, int count, MPI_Datatype type,  \
                                 MPI_Status *status)                                         \
    {                                                                                        \
        return blocking(CALL_ENTER(), file, access, status);                                 \
    }                                                                                        \
    EXPORTED int MPI_File_i##name(__VA_ARGS__, Buffer *buffer, int count, MPI_Datatype type, \
                                  MPI_Request *request)                                      \
    {                                                                                        \
        return immediate(CALL_ENTER(), file, access, request);                               \
    }

#define SPLIT(name, Buffer, access, ...)                                                            \
    EXPORTED int MPI_File_##name##_begin(__VA_ARGS__, Buffer *buffer, int count, MPI_Datatype type) \
    {                                                                                               \
        return begin_split(CALL_ENTER(), file, access);                                             \
    }                                                                                               \
    EXPORTED int MPI_File_##name##_end(MPI_File file, Buffer *buffer, MPI_Status *status)           \
    {                                                                                               \
        (void)buffer;                                                                               \
        return end_split(CALL_ENTER(), file, status);                                               \
    }

#define EVERY_FORM(verb, Buffer, writes)                                                                \
    BLOCKING_AND_NOT(verb, Buffer, ACCESS(writes, AT_OWN_POINTER, ALONE, 0), MPI_File file)             \
    BLOCKING_AND_NOT(verb##_all, Buffer, ACCESS(writes, AT_OWN_POINTER, TOGETHER, 0), MPI_File file)    \
    BLOCKING_AND_NOT(verb##_at, Buffer, ACCESS(writes, AT_OFFSET, ALONE, offset), MPI_File file,        \
                     MPI_Offset offset)                                                                 \
    BLOCKING_AND_NOT(verb##_at_all, Buffer, ACCESS(writes, AT_OFFSET, TOGETHER, offset), MPI_File file, \
                     MPI_Offset offset)                                                                 \
    BLOCKING_AND_NOT(verb##_shared, Buffer, ACCESS(writes, AT_SHARED_POINTER, ALONE, 0), MPI_File file) \
    SPLIT(verb##_all, Buffer, ACCESS(writes, AT_OWN_POINTER, TOGETHER, 0), MPI_File file)               \
    SPLIT(verb##_at_all, Buffer, ACCESS(writes, AT_OFFSET, TOGETHER, offset), MPI_File file,            \
          MPI_Offset offset)                                                                            \
    SPLIT(verb##_ordered, Buffer, ACCESS(writes, IN_RANK_ORDER, ALONE, 0), MPI_File file)               \
    EXPORTED int MPI_File_##verb##_ordered(MPI_File file, Buffer *buffer, int count, MPI_Datatype type, \
                                           MPI_Status *status)                                          \
    {                                                                                                   \
        return blocking(CALL_ENTER(), file, ACCESS(writes, IN_RANK_ORDER, ALONE, 0), status);           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

EVERY_FORM(read, void, false)
EVERY_FORM(write, const void, true)
