/* A call fails on one rank before it has done anything, as when memory cannot be registered. The error goes
 * to the communicator's handler, which by default aborts the job. */
#include "fault-models/node/table.h"

typedef struct {
    int error;
} ErrorReturn;

static const char *const error_names[] = {"other", "intern", "no-mem", "truncate", NULL};

static const Param params[] = {
    {"error", PARAM_CHOICE, offsetof(ErrorReturn, error), "other", .choices = error_names,
     .help = "The error class, as in MPI_ERR_OTHER"},
    {0},
};

static unsigned needs(const void *config G_GNUC_UNUSED)
{
    return IS_ENTERED;
}

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = (Tampering){TAMPER_FAIL, .error = ((const ErrorReturn *)fault->config)->error};
}

const FaultModel fault_error_return = {
    .name = "error-return",
    .help = "A call does nothing and raises an error",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(ErrorReturn),
    .harm = HARMS_DELIVERY,
    .needs = needs,
    .tamper = tamper,
};
