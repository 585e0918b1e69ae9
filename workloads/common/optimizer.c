#include "optimizer.h"

#include "matrix.h"

#include <math.h>

#define MOMENTUM 0.9f
#define ADAM_SQUARE_DECAY 0.99f
#define ADAM_EPSILON 1e-6f

const Option optimizer_options[] = {
    {"optimizer", OPTION_CHOICE, offsetof(Optimizer, kind), "adam", "Adam, or SGD with momentum",
     .choices = "adam|sgd"},
    {"learning-rate", OPTION_REAL, offsetof(Optimizer, learning_rate), NULL,
     "Peak learning rate (default: 0.006 for adam, 0.08 for sgd)", .min = 1e-12},
    {0},
};

/* The moments of an unused weight would decay into subnormal numbers, which are slow. */
static inline float flush_tiny(float value)
{
    return fabsf(value) < 1e-30f ? 0 : value;
}

VECTORISED static void update_adam(size_t count, float rate, const float *restrict gradient,
                                   float *restrict means, float *restrict squares, float *restrict parameters)
{
    for (size_t i = 0; i < count; i++) {
        float mean = MOMENTUM * means[i] + (1 - MOMENTUM) * gradient[i];
        float square = ADAM_SQUARE_DECAY * squares[i] + (1 - ADAM_SQUARE_DECAY) * (gradient[i] * gradient[i]);
        parameters[i] -= rate * mean / (sqrtf(square) + ADAM_EPSILON);
        means[i] = flush_tiny(mean);
        squares[i] = flush_tiny(square);
    }
}

VECTORISED static void update_sgd(size_t count, float rate, const float *restrict gradient,
                                  float *restrict velocities, float *restrict parameters)
{
    for (size_t i = 0; i < count; i++) {
        float velocity = MOMENTUM * velocities[i] + gradient[i];
        parameters[i] -= rate * velocity;
        velocities[i] = flush_tiny(velocity);
    }
}

void optimizer_update(const Optimizer *optimizer, int step, int n_steps, size_t count, const float *gradient,
                      float *moments, float *parameters)
{
    bool is_adam = optimizer->kind == OPTIMIZER_ADAM;
    double peak = optimizer->learning_rate > 0 ? optimizer->learning_rate : is_adam ? 0.006 : 0.08;
    double rate = peak * fmin(20.0 * step / n_steps, 1 - (step - 1.0) / n_steps);
    if (is_adam) {
        double unbias = sqrt(1 - pow((double)ADAM_SQUARE_DECAY, step)) / (1 - pow((double)MOMENTUM, step));
        update_adam(count, (float)(rate * unbias), gradient, moments, moments + count, parameters);
    } else {
        update_sgd(count, (float)rate, gradient, moments, parameters);
    }
}
