/* A datatype as an object of the program: committing, duplicating, freeing, names and attributes. */
#include "sim/mpi/core/call.h"
#include "sim/mpi/datatype/publish.h"
#include "sim/mpi/object/notes.h"

#include <stdint.h>

/* By rank and type, as all ranks share the predefined types. */
static GHashTable *all_notes;

static void *notes_key(const Datatype *type)
{
    return (void *)((uintptr_t)rank_index(rank_running()) << 32 | (uintptr_t)type->number);
}

static Notes *existing_notes(const Datatype *type)
{
    return all_notes ? g_hash_table_lookup(all_notes, notes_key(type)) : NULL;
}

/* NULL for a bad handle. */
static Notes *notes_of(MPI_Datatype handle)
{
    const Datatype *type = datatype_of(handle);
    if (!type)
        return NULL;
    if (!all_notes)
        all_notes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (!existing_notes(type))
        g_hash_table_insert(all_notes, notes_key(type), g_new0(Notes, 1));
    return existing_notes(type);
}

EXPORTED int MPI_Type_commit(MPI_Datatype *handle)
{
    Datatype *type = handle ? datatype_of(*handle) : NULL;
    if (!type)
        return CALL_RESULT(MPI_ERR_TYPE);
    type->committed = true;
    return MPI_SUCCESS;
}

static int free_type(MPI_Datatype *handle)
{
    Datatype *type = handle ? datatype_of(*handle) : NULL;
    if (!type || type->n_program_refs == 0 || type->owner != rank_running())
        return MPI_ERR_TYPE;
    Notes *notes = type->n_program_refs == 1 ? existing_notes(type) : NULL;
    if (notes) {
        int error = notes_clear(notes, *handle);
        if (error != MPI_SUCCESS)
            return error;
        g_hash_table_remove(all_notes, notes_key(type));
    }
    type->n_program_refs--;
    datatype_unref(type);
    *handle = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Type_free(MPI_Datatype *handle)
{
    return CALL_RESULT(free_type(handle));
}

EXPORTED int MPI_Type_dup(MPI_Datatype old, MPI_Datatype *handle)
{
    Datatype *original = datatype_of(old);
    if (!original || !handle)
        return CALL_RESULT(original ? MPI_ERR_ARG : MPI_ERR_TYPE);
    Datatype *type = datatype_new(&(Piece){original, 0, 1, 1}, 1);
    type->committed = original->committed;
    datatype_publish(type, &(Arguments){MPI_COMBINER_DUP, .types = &old, .n_types = 1}, handle);
    const Notes *notes = existing_notes(original);
    int error = notes ? notes_copy(notes, old, notes_of(*handle)) : MPI_SUCCESS;
    if (error != MPI_SUCCESS)
        free_type(handle);
    return CALL_RESULT(error);
}

EXPORTED int MPI_Type_set_name(MPI_Datatype handle, const char *name)
{
    Notes *notes = notes_of(handle);
    return CALL_RESULT(notes ? notes_set_name(notes, name) : MPI_ERR_TYPE);
}

EXPORTED int MPI_Type_get_name(MPI_Datatype handle, char *name, int *length)
{
    const Datatype *type = datatype_of(handle);
    if (!type)
        return CALL_RESULT(MPI_ERR_TYPE);
    return CALL_RESULT(notes_get_name(notes_of(handle), type->name ? type->name : "", name, length));
}

EXPORTED int MPI_Type_set_attr(MPI_Datatype handle, int keyval, void *value)
{
    Notes *notes = notes_of(handle);
    return CALL_RESULT(notes ? notes_set(notes, OBJECT_TYPE, handle, keyval, value) : MPI_ERR_TYPE);
}

EXPORTED int MPI_Type_get_attr(MPI_Datatype handle, int keyval, void *value, int *found)
{
    const Notes *notes = notes_of(handle);
    return CALL_RESULT(notes ? notes_get(notes, OBJECT_TYPE, keyval, value, found) : MPI_ERR_TYPE);
}

EXPORTED int MPI_Type_delete_attr(MPI_Datatype handle, int keyval)
{
    Notes *notes = notes_of(handle);
    return CALL_RESULT(notes ? notes_delete(notes, OBJECT_TYPE, handle, keyval) : MPI_ERR_TYPE);
}

EXPORTED MPI_Fint MPI_Type_c2f(MPI_Datatype handle)
{
    const Datatype *type = datatype_of(handle);
    return type ? type->number : 0;
}

EXPORTED MPI_Datatype MPI_Type_f2c(MPI_Fint number)
{
    const Datatype *type = datatype_of_number(number);
    return type ? type->handle : MPI_DATATYPE_NULL;
}
