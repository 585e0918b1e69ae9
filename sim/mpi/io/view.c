#include "sim/mpi/io/view.h"

#include "sim/mpi/process/files.h"

void view_clear(View *view)
{
    datatype_unref(view->element);
    datatype_unref(view->tile);
}

static void note_offset(void *offset_bytes, const Runs *runs)
{
    *(MPI_Offset *)offset_bytes += runs->offset_bytes;
}

MPI_Offset view_offset_bytes(const View *view, MPI_Offset position)
{
    MPI_Offset offset_bytes = view->start_bytes;
    datatype_walk(view->tile, position * view->element->size_bytes, 1, note_offset, &offset_bytes);
    return offset_bytes;
}

/* Offsets grow with positions. */
MPI_Offset view_end(const View *view, MPI_Offset file_bytes)
{
    MPI_Offset low = 0, high = file_bytes / (MPI_Offset)view->element->size_bytes + 1;
    while (view->tile->size_bytes > 0 && low < high) {
        MPI_Offset middle = low + (high - low) / 2;
        if (view_offset_bytes(view, middle) >= file_bytes)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

typedef struct {
    Process *process;
    int fd;
    bool writes;
    MPI_Offset start_bytes;
    char *packed;
    size_t moved_bytes;
    bool has_ended, has_failed;
} Move;

static void move_run(Move *move, MPI_Offset offset_bytes, size_t size_bytes)
{
    while (size_bytes > 0 && !move->has_ended) {
        char *bytes = move->packed + move->moved_bytes;
        ssize_t moved = move->writes ? files_write(move->process, move->fd, bytes, size_bytes, offset_bytes)
                                     : files_read(move->process, move->fd, bytes, size_bytes, offset_bytes);
        move->has_failed = moved < 0;
        move->has_ended = moved <= 0;
        if (move->has_ended)
            return;
        move->moved_bytes += moved;
        offset_bytes += moved;
        size_bytes -= moved;
    }
}

static void move_runs(void *context, const Runs *runs)
{
    Move *move = context;
    for (size_t i = 0; i < runs->count; i++)
        move_run(move, move->start_bytes + runs->offset_bytes + (ptrdiff_t)i * runs->stride_bytes,
                 runs->size_bytes);
}

ptrdiff_t view_move(const View *view, Process *process, int fd, MPI_Offset position, void *packed,
                    size_t size_bytes, bool writes)
{
    Move move = {process, fd, writes, view->start_bytes, packed};
    datatype_walk(view->tile, position * view->element->size_bytes, size_bytes, move_runs, &move);
    return move.has_failed ? -1 : (ptrdiff_t)move.moved_bytes;
}
