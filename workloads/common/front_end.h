/* Rank 0 of a service: it queues requests, sends each to the least busy replica, and fails over. */
#pragma once

#include "service.h"

/* Serves until the last request is settled, then stops the replicas. The job's communicator must return
 * errors. Returns false if the checkpoint was refused. */
bool front_end_run(const Job *job, const Service *service);
