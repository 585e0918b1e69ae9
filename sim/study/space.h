/* The faults among which a search chooses. */
#pragma once

#include "sim/scenario/scenario.h"

enum { MOST_OPEN_KEYS = 8 };

typedef struct Space Space;

/* One fault: a template, and for each of its open keys a share of the way through its values. */
typedef struct {
    int template;
    int n_open;
    double shares[MOST_OPEN_KEYS];
} Choice;

/* A template is a fault whose keys may be open: a range "1ms..2s", a list "a|b|c", or parts "leaf0:*". */
Space *space_new(const char *const *templates, const Scenario *scenario, GError **error);
void space_free(Space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)

/* Templates for the common faults, anywhere and at any time in a run of `healthy_s`. The caller frees them.
 */
GStrv space_default_templates(double healthy_s);

/* Uniform over the templates and the values of each key. */
Choice space_draw(const Space *space, gsl_rng *random);

/* Whether an open key says how bad the fault is, mildest first, and not where or when it strikes. */
bool space_is_severity(const Space *space, const Choice *choice, int key);

/* As --fault takes it. The caller frees it. */
char *space_text(const Space *space, const Choice *choice);
