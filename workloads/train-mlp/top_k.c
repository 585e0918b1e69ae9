/* Top-k compression with error feedback (Stich, Cordonnier and Jaggi, 2018): a rank sends the largest entries
 * of its gradient plus what it held back before, and holds back the rest. */
#include "../common/matrix.h"
#include "trainer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 11, N_DIGITS = 1 << DIGIT_BITS };

typedef struct {
    float value;
    uint32_t index;
} Entry;

/* Orders as the absolute values do, with NaN above all. */
static uint32_t magnitude(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & 0x7fffffff;
}

/* Radix selection. Returns the kth largest magnitude, and leaves in `k` how many of the k largest equal it.
 */
static uint32_t kth_largest(int count, const float *values, int *k)
{
    uint32_t *candidates = allocate(count, sizeof *candidates);
    int *histogram = allocate(N_DIGITS, sizeof *histogram);
    for (int i = 0; i < count; i++)
        candidates[i] = magnitude(values[i]);
    for (int shift = 20; shift >= 0; shift -= 10) {
        memset(histogram, 0, N_DIGITS * sizeof *histogram);
        for (int i = 0; i < count; i++)
            histogram[(candidates[i] >> shift) % N_DIGITS]++;
        uint32_t digit = N_DIGITS - 1;
        while (histogram[digit] < *k)
            *k -= histogram[digit--];
        int n_kept = 0;
        for (int i = 0; i < count; i++)
            if ((candidates[i] >> shift) % N_DIGITS == digit)
                candidates[n_kept++] = candidates[i];
        count = n_kept;
    }
    uint32_t threshold = candidates[0];
    free(candidates);
    free(histogram);
    return threshold;
}

static void take_largest(int count, float *values, int k, Entry *entries)
{
    int n_ties = k;
    uint32_t threshold = kth_largest(count, values, &n_ties);
    for (int i = 0; i < count; i++)
        if (magnitude(values[i]) > threshold || (magnitude(values[i]) == threshold && n_ties-- > 0)) {
            *entries++ = (Entry){values[i], i};
            values[i] = 0;
        }
}

void top_k_combine(Trainer *trainer)
{
    const Job *job = trainer->job;
    int n_parameters = trainer->learner.mlp.n_parameters, k = (int)ceil(trainer->top_k_share * n_parameters);
    size_t n_entries = (size_t)(k + 1) * job->size;
    Entry *entries = allocate(n_entries, sizeof *entries), *own = entries + (size_t)(k + 1) * job->rank;

    vector_copy(n_parameters, trainer->residual, trainer->unsent);
    vector_add_scaled(n_parameters, 1, trainer->gradient, trainer->unsent);
    take_largest(n_parameters, trainer->unsent, k, own);
    own[k] = (Entry){trainer->gradient[n_parameters], n_parameters};
    trainer_declare_compute(trainer, 1);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, entries, 2 * (k + 1), MPI_UINT32_T, job->comm);

    vector_zero(trainer->n_values, trainer->gradient);
    for (size_t i = 0; i < n_entries; i++)
        if (entries[i].index <= (uint32_t)n_parameters)
            trainer->gradient[entries[i].index] += entries[i].value;
    free(entries);
}
