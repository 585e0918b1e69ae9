/* A process beside each rank that records its output, so that its last words outlive it. */
#pragma once

/* Before MPI_Init, after which some networks do not allow a fork. */
void scribe_start(void);

/* Sends the rank's output to the scribe from now on. */
void scribe_take_output(void);
