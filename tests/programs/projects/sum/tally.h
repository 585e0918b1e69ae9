#ifndef TALLY_H
#define TALLY_H

void tally_add(int amount);
int tally_total(void);
int tally_reductions(void);

#endif
