/* Views and file pointers. */
#include "sim/mpi/datatype/publish.h"
#include "sim/mpi/io/file.h"
#include "sim/mpi/messages/collective.h"

static int check_view(const View *view)
{
    if (!view->element || !view->tile || view->element->size_bytes == 0 ||
        view->tile->size_bytes % view->element->size_bytes)
        return MPI_ERR_TYPE;
    if (!view->representation || view->start_bytes < 0)
        return MPI_ERR_ARG;
    bool is_native = !g_ascii_strcasecmp(view->representation, "native") ||
                     !g_ascii_strcasecmp(view->representation, "internal");
    return is_native ? MPI_SUCCESS : MPI_ERR_UNSUPPORTED_DATAREP;
}

static int rewind_shared(OpenFile *file, const void *unused)
{
    (void)unused;
    file->shared->position = 0;
    return MPI_SUCCESS;
}

EXPORTED int MPI_File_set_view(MPI_File handle, MPI_Offset start_bytes, MPI_Datatype element,
                               MPI_Datatype tile, const char *representation, MPI_Info info)
{
    (void)info;
    Rank *rank = CALL_ENTER();
    OpenFile *file = file_of(handle);
    if (representation && !g_ascii_strcasecmp(representation, "external32"))
        rank_refuse(rank, "MPI_File_set_view with external32");
    if (file && start_bytes == MPI_DISPLACEMENT_CURRENT && (file->mode & MPI_MODE_SEQUENTIAL)) {
        int error = collective_barrier(file->comm);
        if (error)
            return file_leave(rank, file, error);
        start_bytes = view_offset_bytes(&file->view, file->shared->position);
    }
    View view = {start_bytes, datatype_of(element), datatype_of(tile), g_intern_string(representation)};
    int error = file ? check_view(&view) : MPI_ERR_FILE;
    if (error)
        return file_leave(rank, file, error);
    datatype_ref(view.element);
    datatype_ref(view.tile);
    view_clear(&file->view);
    file->view = view;
    file->position = 0;
    return file_leave(rank, file, file_act_once(file, rewind_shared, NULL));
}

EXPORTED int MPI_File_get_view(MPI_File handle, MPI_Offset *start_bytes, MPI_Datatype *element,
                               MPI_Datatype *tile, char *representation)
{
    Rank *rank = CALL_ENTER();
    const OpenFile *file = file_of(handle);
    if (!file || !start_bytes || !element || !tile || !representation)
        return file_leave(rank, file, MPI_ERR_ARG);
    *start_bytes = file->view.start_bytes;
    *element = datatype_lend(file->view.element);
    *tile = datatype_lend(file->view.tile);
    g_strlcpy(representation, file->view.representation, MPI_MAX_DATAREP_STRING);
    return file_leave(rank, file, MPI_SUCCESS);
}

typedef struct {
    MPI_Offset offset;
    int whence;
} Seek;

static int move_pointer(const OpenFile *file, MPI_Offset *position, const Seek *seek)
{
    MPI_Offset base = seek->whence == MPI_SEEK_CUR ? *position : 0;
    if (seek->whence == MPI_SEEK_END) {
        int error = file_size(file, &base);
        if (error)
            return error;
        base = view_end(&file->view, base);
    } else if (seek->whence != MPI_SEEK_CUR && seek->whence != MPI_SEEK_SET) {
        return MPI_ERR_ARG;
    }
    if (base + seek->offset < 0)
        return MPI_ERR_ARG;
    *position = base + seek->offset;
    return MPI_SUCCESS;
}

static int move_shared(OpenFile *file, const void *seek)
{
    return move_pointer(file, &file->shared->position, seek);
}

EXPORTED int MPI_File_seek(MPI_File handle, MPI_Offset offset, int whence)
{
    Rank *rank = CALL_ENTER();
    OpenFile *file = file_of(handle);
    return file_leave(rank, file,
                      file ? move_pointer(file, &file->position, &(Seek){offset, whence}) : MPI_ERR_FILE);
}

EXPORTED int MPI_File_seek_shared(MPI_File handle, MPI_Offset offset, int whence)
{
    Rank *rank = CALL_ENTER();
    OpenFile *file = file_of(handle);
    return file_leave(rank, file,
                      file ? file_act_once(file, move_shared, &(Seek){offset, whence}) : MPI_ERR_FILE);
}

EXPORTED int MPI_File_get_position(MPI_File handle, MPI_Offset *position)
{
    Rank *rank = CALL_ENTER();
    const OpenFile *file = file_of(handle);
    if (file && position)
        *position = file->position;
    return file_leave(rank, file, position ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_File_get_position_shared(MPI_File handle, MPI_Offset *position)
{
    Rank *rank = CALL_ENTER();
    const OpenFile *file = file_of(handle);
    rank_settle(rank);
    if (file && position)
        *position = file->shared->position;
    return file_leave(rank, file, position ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_File_get_byte_offset(MPI_File handle, MPI_Offset position, MPI_Offset *offset_bytes)
{
    Rank *rank = CALL_ENTER();
    const OpenFile *file = file_of(handle);
    if (!file || position < 0 || !offset_bytes)
        return file_leave(rank, file, MPI_ERR_ARG);
    *offset_bytes = view_offset_bytes(&file->view, position);
    return file_leave(rank, file, MPI_SUCCESS);
}
