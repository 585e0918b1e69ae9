/* A window's name, attributes, group and error handler. */
#include "sim/mpi/comm/group.h"
#include "sim/mpi/rma/window.h"

static int result(const char *name, const Window *window, int error)
{
    return error ? window_leave(call_enter(name, NULL), window, error) : MPI_SUCCESS;
}

/* `expression` is evaluated only for a good handle. */
#define RESULT(window, expression) result(__func__, (window), (window) ? (expression) : MPI_ERR_WIN)

EXPORTED int MPI_Win_set_name(MPI_Win handle, const char *name)
{
    Window *window = window_of(handle);
    return RESULT(window, notes_set_name(&window->notes, name));
}

EXPORTED int MPI_Win_get_name(MPI_Win handle, char *name, int *length)
{
    const Window *window = window_of(handle);
    return RESULT(window, notes_get_name(&window->notes, "", name, length));
}

static int get_attribute(const Window *window, int keyval, void *value, int *found)
{
    static const int model = MPI_WIN_UNIFIED;
    const void *predefined[] = {
        [-(MPI_WIN_BASE)] = window->region.base,
        [-(MPI_WIN_SIZE)] = &window->region.size_bytes,
        [-(MPI_WIN_DISP_UNIT)] = &window->unit_bytes,
        [-(MPI_WIN_CREATE_FLAVOR)] = &window->flavor,
        [-(MPI_WIN_MODEL)] = &model,
    };
    if (keyval >= 0 || keyval <= -(int)G_N_ELEMENTS(predefined) || !value || !found)
        return notes_get(&window->notes, OBJECT_WINDOW, keyval, value, found);
    *(const void **)value = predefined[-keyval];
    *found = true;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Win_get_attr(MPI_Win handle, int keyval, void *value, int *found)
{
    const Window *window = window_of(handle);
    return RESULT(window, get_attribute(window, keyval, value, found));
}

EXPORTED int MPI_Win_set_attr(MPI_Win handle, int keyval, void *value)
{
    Window *window = window_of(handle);
    return RESULT(window, notes_set(&window->notes, OBJECT_WINDOW, handle, keyval, value));
}

EXPORTED int MPI_Win_delete_attr(MPI_Win handle, int keyval)
{
    Window *window = window_of(handle);
    return RESULT(window, notes_delete(&window->notes, OBJECT_WINDOW, handle, keyval));
}

EXPORTED int MPI_Win_get_group(MPI_Win handle, MPI_Group *group)
{
    const Window *window = window_of(handle);
    return RESULT(window, group_of_comm(window->comm, group));
}

EXPORTED int MPI_Win_set_info(MPI_Win handle, MPI_Info info)
{
    (void)info;
    const Window *window = window_of(handle);
    return RESULT(window, MPI_SUCCESS);
}

EXPORTED int MPI_Win_get_info(MPI_Win handle, MPI_Info *info)
{
    const Window *window = window_of(handle);
    return RESULT(window, hints_in_use(info));
}

EXPORTED int MPI_Win_create_errhandler(MPI_Win_errhandler_function *function, MPI_Errhandler *errhandler)
{
    return MPI_Comm_create_errhandler((MPI_Comm_errhandler_function *)function, errhandler);
}

EXPORTED int MPI_Win_set_errhandler(MPI_Win handle, MPI_Errhandler errhandler)
{
    Window *window = window_of(handle);
    if (window && errhandler)
        window->errhandler = errhandler;
    return RESULT(window, errhandler ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_Win_get_errhandler(MPI_Win handle, MPI_Errhandler *errhandler)
{
    const Window *window = window_of(handle);
    if (window && errhandler)
        *errhandler = window->errhandler;
    return RESULT(window, errhandler ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_Win_call_errhandler(MPI_Win handle, int error)
{
    window_leave(CALL_ENTER(), window_of(handle), error);
    return MPI_SUCCESS;
}
