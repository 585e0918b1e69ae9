#include "sim/calibration/surrogate.h"

#include <glib.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>

#define NOISE 0.05 /* misses well below this count as squares */
#define BOUND_STIFFNESS 1000.0

enum { MOST_ITERATIONS = 30 };

typedef struct {
    const Surrogate *surrogate;
    double *offsets; /* by point: the miss that the simulator gave, less the surrogate's own growth there */
} Problem;

static double soften(double miss)
{
    return copysign(sqrt(2 * (hypot(1, miss / NOISE) - 1)), miss);
}

static double prior_residual(Prior prior, double cost)
{
    return (cost - prior.usual) / prior.width +
           BOUND_STIFFNESS * (cost - CLAMP(cost, prior.least, prior.most));
}

double surrogate_loss(const Surrogate *surrogate, const double *costs, const double *misses)
{
    double loss = 0;
    for (size_t i = 0; i < surrogate->n_points; i++)
        loss += pow(soften(misses[i]), 2);
    for (size_t j = 0; j < surrogate->n_costs; j++)
        loss += pow(prior_residual(surrogate->priors[j], costs[j]), 2);
    return loss;
}

static void predict_misses(const Problem *problem, const double *costs, double *misses)
{
    const Surrogate *surrogate = problem->surrogate;
    double changes[MOST_COSTS];
    for (size_t j = 0; j < surrogate->n_costs; j++)
        changes[j] = expm1(CLAMP(costs[j] - surrogate->anchor[j], -20, 20));
    for (size_t i = 0; i < surrogate->n_points; i++) {
        double growth = 1;
        for (size_t j = 0; j < surrogate->n_costs; j++)
            growth += surrogate->shares[i * surrogate->n_costs + j] * changes[j];
        misses[i] = problem->offsets[i] + log(fmax(growth, 1e-9));
    }
}

static int residuals(const gsl_vector *costs, void *data, gsl_vector *out)
{
    const Surrogate *surrogate = ((Problem *)data)->surrogate;
    g_autofree double *misses = g_new(double, surrogate->n_points);
    predict_misses(data, costs->data, misses);
    for (size_t i = 0; i < surrogate->n_points; i++)
        gsl_vector_set(out, i, soften(misses[i]));
    for (size_t j = 0; j < surrogate->n_costs; j++)
        gsl_vector_set(out, surrogate->n_points + j,
                       prior_residual(surrogate->priors[j], gsl_vector_get(costs, j)));
    return GSL_SUCCESS;
}

static void minimise(Problem *problem, const double *costs, double *best)
{
    const Surrogate *surrogate = problem->surrogate;
    gsl_multifit_nlinear_fdf function = {.f = residuals,
                                         .n = surrogate->n_points + surrogate->n_costs,
                                         .p = surrogate->n_costs,
                                         .params = problem};
    gsl_multifit_nlinear_parameters parameters = gsl_multifit_nlinear_default_parameters();
    parameters.scale = gsl_multifit_nlinear_scale_levenberg;
    parameters.h_df = 1e-6;
    gsl_multifit_nlinear_workspace *solver =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &parameters, function.n, function.p);
    gsl_vector_const_view start = gsl_vector_const_view_array(costs, function.p);
    gsl_multifit_nlinear_init(&start.vector, &function, solver);
    /* However it stops, it holds the best point so far. */
    gsl_multifit_nlinear_driver(MOST_ITERATIONS, 1e-4, 1e-6, 0, NULL, NULL, &(int){0}, solver);
    for (size_t j = 0; j < function.p; j++)
        best[j] = CLAMP(gsl_vector_get(gsl_multifit_nlinear_position(solver), j), surrogate->priors[j].least,
                        surrogate->priors[j].most);
    gsl_multifit_nlinear_free(solver);
}

double surrogate_solve(const Surrogate *surrogate, const double *costs, const double *misses, double *best)
{
    g_autofree double *offsets = g_new0(double, surrogate->n_points);
    g_autofree double *predicted = g_new(double, surrogate->n_points);
    Problem problem = {surrogate, offsets};
    predict_misses(&problem, costs, predicted);
    for (size_t i = 0; i < surrogate->n_points; i++)
        offsets[i] = misses[i] - predicted[i];
    if (surrogate->n_costs)
        minimise(&problem, costs, best);
    predict_misses(&problem, best, predicted);
    return surrogate_loss(surrogate, best, predicted);
}
