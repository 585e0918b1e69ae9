/* Each rank's last result of each shape of collective, for sim/base/digest.h. */
#pragma once

#include "sim/mpi/messages/meeting.h"

/* `checksum` is not 0. */
void digest_note(const Signature *signature, int n_members, int rank, uint32_t checksum);

/* A restarted program sets itself up from other data than its twin did, so then the shapes that it used just
 * once are left out, but for the last. */
void digest_record(bool is_restarted);
