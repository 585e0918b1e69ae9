AC_INIT([sum], [1])
AC_PROG_CC
AC_CHECK_FUNCS([MPI_Allreduce MPI_Nonexistent])
AC_CHECK_SIZEOF([MPI_Aint], [], [#include <mpi.h>])
AC_RUN_IFELSE([AC_LANG_PROGRAM([#include <mpi.h>], [MPI_Init(0, 0); return MPI_Finalize();])],
  [AC_MSG_NOTICE([MPI runs])], [AC_MSG_ERROR([MPI does not run])])
