/* A file's mode, group and error handler. */
#include "sim/mpi/comm/group.h"
#include "sim/mpi/io/file.h"

/* `expression` is evaluated only for a good handle. */
#define RESULT(file, expression) file_leave(CALL_ENTER(), (file), (file) ? (expression) : MPI_ERR_FILE)

static int tell(int *out, int value)
{
    if (out)
        *out = value;
    return out ? MPI_SUCCESS : MPI_ERR_ARG;
}

EXPORTED int MPI_File_get_amode(MPI_File handle, int *mode)
{
    const OpenFile *file = file_of(handle);
    return RESULT(file, tell(mode, file->mode));
}

EXPORTED int MPI_File_get_atomicity(MPI_File handle, int *is_atomic)
{
    const OpenFile *file = file_of(handle);
    return RESULT(file, tell(is_atomic, file->is_atomic));
}

EXPORTED int MPI_File_set_atomicity(MPI_File handle, int is_atomic)
{
    OpenFile *file = file_of(handle);
    if (file)
        file->is_atomic = is_atomic != 0;
    return MPI_File_sync(handle);
}

EXPORTED int MPI_File_get_group(MPI_File handle, MPI_Group *group)
{
    const OpenFile *file = file_of(handle);
    return RESULT(file, group_of_comm(file->comm, group));
}

EXPORTED int MPI_File_set_info(MPI_File handle, MPI_Info info)
{
    (void)info;
    const OpenFile *file = file_of(handle);
    return RESULT(file, MPI_SUCCESS);
}

EXPORTED int MPI_File_get_info(MPI_File handle, MPI_Info *info)
{
    const OpenFile *file = file_of(handle);
    return RESULT(file, hints_in_use(info));
}

EXPORTED int MPI_File_get_type_extent(MPI_File handle, MPI_Datatype type, MPI_Aint *extent)
{
    const OpenFile *file = file_of(handle);
    return RESULT(file, MPI_Type_extent(type, extent));
}

EXPORTED int MPI_File_create_errhandler(MPI_File_errhandler_function *function, MPI_Errhandler *errhandler)
{
    return MPI_Comm_create_errhandler((MPI_Comm_errhandler_function *)function, errhandler);
}

/* The handler of MPI_FILE_NULL is the default for new files. NULL for a bad handle. */
static MPI_Errhandler *errhandler_of(MPI_File handle)
{
    OpenFile *file = file_of(handle);
    if (file)
        return &file->errhandler;
    return handle == MPI_FILE_NULL ? &local_library()->file_errhandler : NULL;
}

EXPORTED int MPI_File_set_errhandler(MPI_File handle, MPI_Errhandler errhandler)
{
    MPI_Errhandler *place = errhandler_of(handle);
    if (!place || !errhandler)
        return file_leave(CALL_ENTER(), file_of(handle), MPI_ERR_ARG);
    *place = errhandler;
    return MPI_SUCCESS;
}

EXPORTED int MPI_File_get_errhandler(MPI_File handle, MPI_Errhandler *errhandler)
{
    const MPI_Errhandler *place = errhandler_of(handle);
    if (!place || !errhandler)
        return file_leave(CALL_ENTER(), file_of(handle), MPI_ERR_ARG);
    *errhandler = *place;
    return MPI_SUCCESS;
}

EXPORTED int MPI_File_call_errhandler(MPI_File handle, int error)
{
    const MPI_Errhandler *place = errhandler_of(handle);
    if (!place)
        return file_leave(CALL_ENTER(), NULL, MPI_ERR_FILE);
    call_leave_through(CALL_ENTER(), *place, handle, error);
    return MPI_SUCCESS;
}
