/* SMPI's interface, amended where it departs from MPI 3.1 and from what programs expect of other MPIs.
 * Valid from C89 and C++98 on. */
#ifndef FAULTLINE_MPI_H
#define FAULTLINE_MPI_H

#pragma GCC system_header

#include <stdarg.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Take SMPI's C declarations alone. Its C++ ones need Boost and C++11, and it would bring _GNU_SOURCE and
 * system headers whose names a program may use for itself. */
#pragma push_macro("__cplusplus")
#pragma push_macro("_GNU_SOURCE")
#pragma push_macro("_UNISTD_H")
#pragma push_macro("_SYS_TIME_H")
#pragma push_macro("weak")
#pragma push_macro("cancelled")
#undef __cplusplus
#define _UNISTD_H 1
#define _SYS_TIME_H 1
#define SMPI_HELPERS_INTERNAL_H
#define SG_BEGIN_DECL
#define SG_END_DECL

/* A weak reference to a missing function would link, and crash when called. */
#define weak
/* MPI_Status gains a member, for messages of 2 GiB and more. */
#define cancelled cancelled, count_high

/* These lack a `const`, and are declared again below. */
#define MPI_Add_error_string SMPI_Add_error_string
#define MPI_Compare_and_swap SMPI_Compare_and_swap
#define MPI_Get_elements SMPI_Get_elements
#define MPI_Get_elements_x SMPI_Get_elements_x
#define MPI_Pack_external SMPI_Pack_external
#define MPI_Pack_external_size SMPI_Pack_external_size
#define MPI_Status_c2f SMPI_Status_c2f
#define MPI_Status_f2c SMPI_Status_f2c
#define MPI_Type_create_darray SMPI_Type_create_darray
#define MPI_Unpack_external SMPI_Unpack_external

#include <smpi/smpi.h>

#undef MPI_Add_error_string
#undef MPI_Compare_and_swap
#undef MPI_Get_elements
#undef MPI_Get_elements_x
#undef MPI_Pack_external
#undef MPI_Pack_external_size
#undef MPI_Status_c2f
#undef MPI_Status_f2c
#undef MPI_Type_create_darray
#undef MPI_Unpack_external
#pragma pop_macro("__cplusplus")
#pragma pop_macro("_GNU_SOURCE")
#pragma pop_macro("_UNISTD_H")
#pragma pop_macro("_SYS_TIME_H")
#pragma pop_macro("cancelled")

MPI_CALL(int, MPI_Add_error_string, (int code, const char *string));
MPI_CALL(int, MPI_Compare_and_swap,
         (const void *origin, const void *compare, void *result, MPI_Datatype type, int target,
          MPI_Aint displacement, MPI_Win window));
MPI_CALL(int, MPI_Get_elements, (const MPI_Status *status, MPI_Datatype type, int *count));
MPI_CALL(int, MPI_Get_elements_x, (const MPI_Status *status, MPI_Datatype type, MPI_Count *count));
MPI_CALL(int, MPI_Pack_external,
         (const char *representation, const void *buffer, int count, MPI_Datatype type, void *packed,
          MPI_Aint size, MPI_Aint *position));
MPI_CALL(int, MPI_Pack_external_size,
         (const char *representation, int count, MPI_Datatype type, MPI_Aint *size));
MPI_CALL(int, MPI_Status_c2f, (const MPI_Status *status, MPI_Fint *fortran_status));
MPI_CALL(int, MPI_Status_f2c, (const MPI_Fint *fortran_status, MPI_Status *status));
MPI_CALL(int, MPI_Type_create_darray,
         (int size, int rank, int n_dims, const int *sizes, const int *distributions, const int *block_sizes,
          const int *grid, int order, MPI_Datatype old, MPI_Datatype *type));
MPI_CALL(int, MPI_Unpack_external,
         (const char *representation, const void *packed, MPI_Aint size, MPI_Aint *position, void *buffer,
          int count, MPI_Datatype type));
#pragma pop_macro("weak")

/* Leaves room for the classes in mpi-ext.h. */
#undef MPI_ERR_LASTCODE
#define MPI_ERR_LASTCODE 92

#undef MPI_STATUS_SIZE
#define MPI_STATUS_SIZE 6

/* Communicators are Faultline's own. They are constants, so that they can initialise static variables. */
#undef MPI_COMM_SELF
#define MPI_COMM_WORLD ((MPI_Comm)1)
#define MPI_COMM_SELF ((MPI_Comm)2)

/* SMPI cannot tell these from a null pointer or from rank 0. */
#undef MPI_MESSAGE_NO_PROC
#undef MPI_UNWEIGHTED
#undef MPI_ROOT
#define MPI_MESSAGE_NO_PROC ((MPI_Message)1)
#define MPI_UNWEIGHTED ((int *)4096)
#define MPI_ROOT (-777)

/* Compilers warn of arrays at addresses in the first page. */
#undef MPI_WEIGHTS_EMPTY
#define MPI_WEIGHTS_EMPTY ((int *)4100)

/* SMPI's value, 3, is also a block size. */
#undef MPI_DISTRIBUTE_DFLT_DARG
#define MPI_DISTRIBUTE_DFLT_DARG (-1)

#undef MPI_DUP_FN
#define MPI_DUP_FN ((MPI_Copy_function *)1)
#undef MPI_TYPE_DUP_FN
#define MPI_TYPE_DUP_FN ((MPI_Type_copy_attr_function *)1)
#undef MPI_WIN_DUP_FN
#define MPI_WIN_DUP_FN ((MPI_Win_copy_attr_function *)1)
#define MPI_CONVERSION_FN_NULL ((MPI_Datarep_conversion_function *)0)

/* SMPI hides these from C. */
extern SMPI_Datatype smpi_MPI_CXX_FLOAT_COMPLEX, smpi_MPI_CXX_DOUBLE_COMPLEX,
    smpi_MPI_CXX_LONG_DOUBLE_COMPLEX;
#undef MPI_CXX_BOOL
#undef MPI_CXX_FLOAT_COMPLEX
#undef MPI_CXX_DOUBLE_COMPLEX
#undef MPI_CXX_LONG_DOUBLE_COMPLEX
#define MPI_CXX_BOOL (&smpi_MPI_CXX_BOOL)
#define MPI_CXX_FLOAT_COMPLEX (&smpi_MPI_CXX_FLOAT_COMPLEX)
#define MPI_CXX_DOUBLE_COMPLEX (&smpi_MPI_CXX_DOUBLE_COMPLEX)
#define MPI_CXX_LONG_DOUBLE_COMPLEX (&smpi_MPI_CXX_LONG_DOUBLE_COMPLEX)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
