/* Ctrl-C, a closed terminal and SIGTERM, noted so that the results so far can be kept. */
#pragma once

void interrupt_catch(void);

/* The signal that has come, or 0. */
int interrupt_signal(void);
