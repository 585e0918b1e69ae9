#include "sim/mpi/messages/interceptor.h"

const Interceptor *interceptor;
