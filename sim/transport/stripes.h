/* One large message, cut into equal parts that leave by neighbouring adapters. */
#pragma once

#include "sim/transport/transport.h"

/* Returns `count` transfers, with the fields that an owner sets, to be sent at once. When the last has ended
 * they free themselves and tell the handler of `whole`. */
Transfer *stripes_new(Transfer *whole, int count);
