/* Names the likely culprits of a run from what an operator would have: timings.csv, the errors in
 * recovery.csv, stdout.log and ports.csv. */
#pragma once

#include "sim/diagnosis/pace.h"
#include "sim/diagnosis/suspects.h"

typedef struct {
    GArray *suspects; /* best first */
    GArray *changes;  /* of PaceChange, by the method that was asked for */
    int n_iterations, n_ports;
    bool has_timings;
} Diagnosis;

Diagnosis *diagnosis_new(const char *folder, ChangeMethod method, GError **error);
void diagnosis_free(Diagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)

json_t *diagnosis_to_json(const Diagnosis *diagnosis);

/* Fills the folder `copy` with all of a run that a diagnosis may read. */
bool diagnosis_copy_evidence(const char *folder, const char *copy, GError **error);
