/* Opening, closing, sizing and deleting files. */
#include "sim/mpi/io/file.h"

#include "sim/mpi/comm/conference.h"
#include "sim/mpi/comm/duplicate.h"
#include "sim/mpi/object/handles.h"
#include "sim/mpi/process/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static Handles files;

OpenFile *file_of(MPI_File handle)
{
    OpenFile *file = handles_get(&files, (uintptr_t)handle);
    return file && file->comm->owner == local_rank() ? file : NULL;
}

static int leave_without_file(Rank *rank, int error)
{
    return call_leave_through(rank, local_library()->file_errhandler, MPI_FILE_NULL, error);
}

int file_leave(Rank *rank, const OpenFile *file, int error)
{
    return file ? call_leave_through(rank, file->errhandler, file->handle, error)
                : leave_without_file(rank, MPI_ERR_FILE);
}

int file_error(void)
{
    static const int classes[] = {
        [ENOENT] = MPI_ERR_NO_SUCH_FILE,   [EEXIST] = MPI_ERR_FILE_EXISTS, [EACCES] = MPI_ERR_ACCESS,
        [EPERM] = MPI_ERR_ACCESS,          [EROFS] = MPI_ERR_READ_ONLY,    [ENOSPC] = MPI_ERR_NO_SPACE,
        [EDQUOT] = MPI_ERR_QUOTA,          [EISDIR] = MPI_ERR_BAD_FILE,    [ENOTDIR] = MPI_ERR_BAD_FILE,
        [ENAMETOOLONG] = MPI_ERR_BAD_FILE,
    };
    return errno < (int)G_N_ELEMENTS(classes) && classes[errno] ? classes[errno] : MPI_ERR_IO;
}

static Process *process_of(const OpenFile *file)
{
    return *rank_process(file->comm->owner);
}

int file_size(const OpenFile *file, MPI_Offset *size_bytes)
{
    struct stat facts;
    rank_settle(file->comm->owner);
    if (fstat(file->shared->fd, &facts) != 0)
        return file_error();
    *size_bytes = facts.st_size;
    return MPI_SUCCESS;
}

typedef struct {
    int error;
} Deed;

static void release_deed(void *deed)
{
    g_rc_box_release(deed);
}

/* The act may take time, so the others wait for its end in a barrier. */
int file_act_once(OpenFile *file, int (*act)(OpenFile *file, const void *argument), const void *argument)
{
    Conference conference;
    Deed *deed = conference_open(&conference, file->comm, sizeof(int), sizeof *deed, release_deed);
    if (!conference_hold(&conference))
        return conference_close(&conference);
    if (file->comm->rank == 0)
        deed->error = act(file, argument);
    int error = collective_barrier(file->comm);
    if (!error)
        error = deed->error;
    conference_close(&conference);
    return error;
}

/* Negative if the modes contradict one another. */
static int open_flags(int mode)
{
    int flags = O_CLOEXEC | (mode & MPI_MODE_CREATE ? O_CREAT : 0) | (mode & MPI_MODE_EXCL ? O_EXCL : 0);
    switch (mode & (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR)) {
    case MPI_MODE_RDONLY:
        return flags == O_CLOEXEC ? flags | O_RDONLY : -1;
    case MPI_MODE_WRONLY:
        return flags | O_WRONLY;
    case MPI_MODE_RDWR:
        return mode & MPI_MODE_SEQUENTIAL ? -1 : flags | O_RDWR;
    default:
        return -1;
    }
}

static void release_shared(void *shared)
{
    g_rc_box_release(shared);
}

static void destroy(OpenFile *file)
{
    handles_remove(&files, (uintptr_t)file->handle);
    release_shared(file->shared);
    view_clear(&file->view);
    comm_close(file->comm);
    g_free(file->path);
    g_free(file);
}

static int open_together(OpenFile *file)
{
    Conference conference;
    SharedFile *shared =
        conference_open(&conference, file->comm, sizeof(int), sizeof *shared, release_shared);
    file->shared = g_rc_box_acquire(shared);
    if (file->comm->rank == 0) {
        shared->fd = files_open(process_of(file), AT_FDCWD, file->path, open_flags(file->mode), 0666);
        shared->error = shared->fd < 0 ? file_error() : MPI_SUCCESS;
        if (!shared->error && (file->mode & MPI_MODE_APPEND))
            shared->error = file_size(file, &shared->first_position);
        shared->position = shared->first_position;
    }
    conference_hold(&conference);
    int error = conference_close(&conference);
    file->position = shared->first_position;
    return error ? error : shared->error;
}

EXPORTED int MPI_File_open(MPI_Comm parent_handle, const char *path, int mode, MPI_Info info,
                           MPI_File *handle)
{
    (void)info;
    Rank *rank = CALL_ENTER();
    Comm *parent = comm_of(rank, parent_handle), *comm;
    int error = open_flags(mode) < 0 ? MPI_ERR_AMODE : local_check(parent, path && handle);
    if (handle)
        *handle = MPI_FILE_NULL;
    if (!error)
        error = comm_duplicate(parent, &comm, NULL);
    if (error)
        return leave_without_file(rank, error);
    OpenFile *file = g_new(OpenFile, 1);
    *file = (OpenFile){(MPI_File)handles_add(&files, file),
                       comm,
                       .path = g_strdup(path),
                       .mode = mode,
                       .view = {0, datatype_of(MPI_BYTE), datatype_of(MPI_BYTE), "native"},
                       .errhandler = local_library()->file_errhandler};
    error = open_together(file);
    if (error)
        destroy(file);
    else
        *handle = file->handle;
    return leave_without_file(rank, error);
}

static int remove_path(Rank *rank, const char *path)
{
    return files_remove(*rank_process(rank), AT_FDCWD, path, false) == 0 ? MPI_SUCCESS : file_error();
}

static int close_descriptor(OpenFile *file, const void *unused)
{
    (void)unused;
    if (files_close(process_of(file), file->shared->fd) != 0)
        return file_error();
    return file->mode & MPI_MODE_DELETE_ON_CLOSE ? remove_path(file->comm->owner, file->path) : MPI_SUCCESS;
}

EXPORTED int MPI_File_close(MPI_File *handle)
{
    Rank *rank = CALL_ENTER();
    OpenFile *file = handle ? file_of(*handle) : NULL;
    if (!file)
        return file_leave(rank, file, MPI_ERR_FILE);
    MPI_Errhandler errhandler = file->errhandler;
    int error = file_act_once(file, close_descriptor, NULL);
    destroy(file);
    *handle = MPI_FILE_NULL;
    return call_leave_through(rank, errhandler, MPI_FILE_NULL, error);
}

EXPORTED int MPI_File_delete(const char *path, MPI_Info info)
{
    (void)info;
    Rank *rank = CALL_ENTER();
    return leave_without_file(rank, path ? remove_path(rank, path) : MPI_ERR_ARG);
}

static int resize(OpenFile *file, const void *size_bytes)
{
    return ftruncate(file->shared->fd, *(const MPI_Offset *)size_bytes) == 0 ? MPI_SUCCESS : file_error();
}

static int enlarge(OpenFile *file, const void *size_bytes)
{
    MPI_Offset present_bytes = 0;
    int error = file_size(file, &present_bytes);
    return error || present_bytes >= *(const MPI_Offset *)size_bytes ? error : resize(file, size_bytes);
}

static int change_size(Rank *rank, MPI_File handle, int (*act)(OpenFile *, const void *),
                       MPI_Offset size_bytes)
{
    OpenFile *file = file_of(handle);
    if (!file || size_bytes < 0 || (file->mode & MPI_MODE_RDONLY))
        return file_leave(rank, file, size_bytes < 0 ? MPI_ERR_ARG : MPI_ERR_READ_ONLY);
    return file_leave(rank, file, file_act_once(file, act, &size_bytes));
}

EXPORTED int MPI_File_set_size(MPI_File handle, MPI_Offset size_bytes)
{
    return change_size(CALL_ENTER(), handle, resize, size_bytes);
}

EXPORTED int MPI_File_preallocate(MPI_File handle, MPI_Offset size_bytes)
{
    return change_size(CALL_ENTER(), handle, enlarge, size_bytes);
}

EXPORTED int MPI_File_get_size(MPI_File handle, MPI_Offset *size_bytes)
{
    Rank *rank = CALL_ENTER();
    const OpenFile *file = file_of(handle);
    return file_leave(rank, file, file && size_bytes ? file_size(file, size_bytes) : MPI_ERR_ARG);
}

/* Nothing is cached. */
EXPORTED int MPI_File_sync(MPI_File handle)
{
    Rank *rank = CALL_ENTER();
    OpenFile *file = file_of(handle);
    return file_leave(rank, file, file ? collective_barrier(file->comm) : MPI_ERR_FILE);
}
