/* Error classes, codes and texts, with those that a rank adds. */
#include "sim/mpi/comm/local.h"

#include <mpi-ext.h>

typedef struct {
    int error_class;
    char text[MPI_MAX_ERROR_STRING];
} AddedCode;

static const char *const extension_texts[MPI_ERR_LASTCODE + 1] = {
    [MPI_ERR_PROC_FAILED] = "MPI_ERR_PROC_FAILED: Process Failure",
    [MPI_ERR_PROC_FAILED_PENDING] =
        "MPI_ERR_PROC_FAILED_PENDING: Process Failure during a receive from any source",
    [MPI_ERR_REVOKED] = "MPI_ERR_REVOKED: Communication Object Revoked",
    [MPI_ERR_LASTCODE] = "MPI_ERR_LASTCODE",
};

static bool is_predefined(int code)
{
    return code >= 0 && code <= MPI_ERR_LASTCODE &&
           (code <= MPI_T_ERR_PVAR_NO_ATOMIC || extension_texts[code]);
}

/* NULL unless the rank has added it. */
static AddedCode *added_code(int code)
{
    const Library *library = local_library();
    return code > MPI_ERR_LASTCODE && code <= library->last_error_code
               ? library->error_codes->pdata[code - MPI_ERR_LASTCODE - 1]
               : NULL;
}

static int add_code(int error_class, int *code)
{
    if (!code)
        return MPI_ERR_ARG;
    Library *library = local_library();
    if (!library->error_codes)
        library->error_codes = g_ptr_array_new();
    g_ptr_array_add(library->error_codes, g_memdup2(&(AddedCode){error_class}, sizeof(AddedCode)));
    *code = ++library->last_error_code;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Add_error_class(int *error_class)
{
    return CALL_RESULT(add_code(local_library()->last_error_code + 1, error_class));
}

EXPORTED int MPI_Add_error_code(int error_class, int *code)
{
    return CALL_RESULT(is_predefined(error_class) || added_code(error_class) ? add_code(error_class, code)
                                                                             : MPI_ERR_ARG);
}

EXPORTED int MPI_Add_error_string(int code, const char *text)
{
    AddedCode *added = added_code(code);
    if (!added || !text)
        return CALL_RESULT(MPI_ERR_ARG);
    g_strlcpy(added->text, text, sizeof added->text);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Error_class(int code, int *error_class)
{
    const AddedCode *added = added_code(code);
    if (!error_class || (!added && !is_predefined(code)))
        return CALL_RESULT(MPI_ERR_ARG);
    *error_class = added ? added->error_class : code;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Error_string(int code, char *text, int *length)
{
    const AddedCode *added = added_code(code);
    if (!text || !length || (!added && !is_predefined(code)))
        return CALL_RESULT(MPI_ERR_ARG);
    if (code <= MPI_T_ERR_PVAR_NO_ATOMIC)
        return PMPI_Error_string(code, text, length);
    *length = (int)g_strlcpy(text, added ? added->text : extension_texts[code], MPI_MAX_ERROR_STRING);
    return MPI_SUCCESS;
}
