/* Calls that are not modelled. SMPI's own would bypass the fabric, so each ends the run by name. */
#include "sim/mpi/core/program.h"

#define REFUSE(name)                               \
    EXPORTED int name(void);                       \
    int name(void)                                 \
    {                                              \
        rank_refuse(rank_enter(CALL_SITE), #name); \
    }

REFUSE(MPI_Intercomm_create)
REFUSE(MPI_Intercomm_merge)
REFUSE(MPI_Comm_remote_group)
REFUSE(MPI_Comm_remote_size)
REFUSE(MPI_Comm_spawn)
REFUSE(MPI_Comm_spawn_multiple)
REFUSE(MPI_Comm_accept)
REFUSE(MPI_Comm_connect)
REFUSE(MPI_Comm_join)
REFUSE(MPI_Open_port)
REFUSE(MPI_Close_port)
REFUSE(MPI_Publish_name)
REFUSE(MPI_Unpublish_name)
REFUSE(MPI_Lookup_name)
REFUSE(MPI_Pack_external)
REFUSE(MPI_Pack_external_size)
REFUSE(MPI_Unpack_external)
REFUSE(MPI_Register_datarep)
REFUSE(MPI_Type_create_f90_integer)
REFUSE(MPI_Type_create_f90_real)
REFUSE(MPI_Type_create_f90_complex)
REFUSE(MPI_Type_create_indexed)
REFUSE(MPI_Isendrecv)
REFUSE(MPI_Isendrecv_replace)
REFUSE(MPI_Psend_init)
REFUSE(MPI_Precv_init)
REFUSE(MPI_Pready)
REFUSE(MPI_Pready_range)
REFUSE(MPI_Pready_list)
REFUSE(MPI_Parrived)
