#include "sim/mpi/datatype/publish.h"

#include "sim/mpi/core/program.h"

#include <glib.h>

int datatype_publish(Datatype *type, const Arguments *arguments, MPI_Datatype *handle)
{
    GArray *integers = g_array_new(false, false, sizeof(int));
    for (size_t i = 0; i < G_N_ELEMENTS(arguments->integers); i++)
        g_array_append_vals(integers, arguments->integers[i].values, arguments->integers[i].count);
    Recipe *recipe = &type->recipe;
    *recipe = (Recipe){arguments->combiner, (int)integers->len, arguments->n_addresses, arguments->n_types};
    recipe->integers = (int *)g_array_free(integers, false);
    recipe->addresses = g_memdup2(arguments->addresses, arguments->n_addresses * sizeof(MPI_Aint));
    recipe->types = g_new(Datatype *, arguments->n_types);
    for (int i = 0; i < arguments->n_types; i++)
        recipe->types[i] = datatype_ref(datatype_of(arguments->types[i]));
    type->owner = rank_running();
    type->n_program_refs = 1;
    *handle = type->handle;
    return MPI_SUCCESS;
}

MPI_Datatype datatype_lend(Datatype *type)
{
    if (!type->name)
        datatype_ref(type)->n_program_refs++;
    return type->handle;
}
