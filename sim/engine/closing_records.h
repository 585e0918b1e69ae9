/* The tables and figures that an attempt writes as it ends. */
#pragma once

#include "sim/mpi/core/profile.h"

/* `profile` is NULL with declared compute. */
void closing_records_write(const Profile *profile);
