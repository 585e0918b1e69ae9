#include "gradient_code.h"

#include <stdlib.h>

Range code_columns(int batch, int n_workers, int n_tolerated, int worker)
{
    int n_teams = n_tolerated + 1;
    return range_part(batch, range_part(n_workers, n_teams, worker % n_teams).count, worker / n_teams);
}

int code_decode(int batch, int n_workers, const Range *columns, const bool *replied, int *chosen)
{
    /* For each column, one more than a worker that ends an unbroken cover of all columns before it. */
    int *ended_by = allocate((size_t)batch + 1, sizeof *ended_by);
    for (bool grew = true; grew && !ended_by[batch];) {
        grew = false;
        for (int worker = 0; worker < n_workers; worker++) {
            int first = columns[worker].first, end = first + columns[worker].count;
            if (replied[worker] && !ended_by[end] && (first == 0 || ended_by[first])) {
                ended_by[end] = worker + 1;
                grew = true;
            }
        }
    }
    int n_chosen = 0;
    for (int end = batch; ended_by[end]; end = columns[ended_by[end] - 1].first)
        chosen[n_chosen++] = ended_by[end] - 1;
    free(ended_by);
    return n_chosen;
}
