/* Handles as integers. C libraries use these calls to store handles, with or without Fortran. */
#include "sim/mpi/core/call.h"

#include <glib.h>
#include <string.h>

/* The handles that are addresses. Each distinct one keeps its number. */
static GPtrArray *addresses;
static GHashTable *numbers;

static MPI_Fint number_of(void *handle)
{
    if (!handle)
        return 0;
    if (!addresses) {
        addresses = g_ptr_array_new();
        numbers = g_hash_table_new(NULL, NULL);
    }
    if (!g_hash_table_contains(numbers, handle)) {
        g_ptr_array_add(addresses, handle);
        g_hash_table_insert(numbers, handle, GUINT_TO_POINTER(addresses->len));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(numbers, handle));
}

static void *handle_of(MPI_Fint number)
{
    return addresses && number > 0 && (guint)number <= addresses->len ? addresses->pdata[number - 1] : NULL;
}

#define CONVERSIONS(Kind, to_number, to_handle)           \
    EXPORTED MPI_Fint MPI_##Kind##_c2f(MPI_##Kind handle) \
    {                                                     \
        return to_number(handle);                         \
    }                                                     \
    EXPORTED MPI_##Kind MPI_##Kind##_f2c(MPI_Fint number) \
    {                                                     \
        return to_handle(number);                         \
    }

CONVERSIONS(Comm, GPOINTER_TO_INT, GINT_TO_POINTER)
CONVERSIONS(Win, GPOINTER_TO_INT, GINT_TO_POINTER)
CONVERSIONS(File, GPOINTER_TO_INT, GINT_TO_POINTER)
CONVERSIONS(Group, number_of, handle_of)
CONVERSIONS(Request, number_of, handle_of)
CONVERSIONS(Message, number_of, handle_of)
CONVERSIONS(Errhandler, number_of, handle_of)

EXPORTED int MPI_Status_c2f(const MPI_Status *status, MPI_Fint *integers)
{
    if (status && integers)
        memcpy(integers, status, sizeof *status);
    return CALL_RESULT(status && integers ? MPI_SUCCESS : MPI_ERR_ARG);
}

EXPORTED int MPI_Status_f2c(const MPI_Fint *integers, MPI_Status *status)
{
    if (status && integers)
        memcpy(status, integers, sizeof *status);
    return CALL_RESULT(status && integers ? MPI_SUCCESS : MPI_ERR_ARG);
}
