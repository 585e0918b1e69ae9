#include "sim/study/sensitivity/flips.h"

#include <limits.h>
#include <math.h>

enum { LEAST_FLIPS = 2, ARGUMENT_BITS = 32 };

double flips_count_points(const GPtrArray *classes)
{
    double n_points = 0;
    for (guint i = 0; i < classes->len; i++)
        n_points += ((const PointClass *)classes->pdata[i])->invocations->len;
    return n_points;
}

static bool is_buffer(const PointClass *class)
{
    return g_str_equal(class->argument, "send") || g_str_equal(class->argument, "receive");
}

/* `place` runs from 0 to 1 along the bits. */
static void add_flip(GArray *flips, const PointClass *class, double place, double weight, gsl_rng *random)
{
    Invocation invocation =
        g_array_index(class->invocations, Invocation, gsl_rng_uniform_int(random, class->invocations->len));
    int n_bits = is_buffer(class) ? invocation.element_bytes * CHAR_BIT : ARGUMENT_BITS;
    g_array_append_vals(flips, &(Flip){class, invocation, (int)(place * n_bits), weight}, 1);
}

GArray *flips_draw_by_class(const GPtrArray *classes, int n_runs, gsl_rng *random)
{
    GArray *flips = g_array_new(false, false, sizeof(Flip));
    double spare_per_point =
        fmax(0, n_runs - (double)LEAST_FLIPS * classes->len) / flips_count_points(classes);
    double owed = 0;
    for (guint i = 0; i < classes->len; i++) {
        const PointClass *class = classes->pdata[i];
        owed += LEAST_FLIPS + spare_per_point * class->invocations->len;
        int n_flips = (int)lround(owed) - (int)flips->len;
        for (int k = 0; k < n_flips; k++)
            add_flip(flips, class, (k + gsl_rng_uniform(random)) / n_flips,
                     (double)class->invocations->len / n_flips, random);
    }
    return flips;
}

GArray *flips_draw_uniformly(const GPtrArray *classes, int n_runs, gsl_rng *random)
{
    GArray *flips = g_array_new(false, false, sizeof(Flip));
    double n_points = flips_count_points(classes);
    for (int k = 0; k < n_runs; k++) {
        const PointClass *const *class = (const PointClass *const *)classes->pdata;
        double point = floor(gsl_rng_uniform(random) * n_points);
        while (point >= (*class)->invocations->len)
            point -= (*class ++)->invocations->len;
        add_flip(flips, *class, gsl_rng_uniform(random), n_points / n_runs, random);
    }
    return flips;
}

char *flip_fault(const Flip *flip, int stream)
{
    return g_strdup_printf("%s=%s rank=%d call=%s nth=%d bit=%d stream=%d",
                           is_buffer(flip->class) ? "bit-flip where" : "bad-argument argument",
                           flip->class->argument, flip->invocation.rank, flip->class->call,
                           flip->invocation.nth, flip->bit, stream);
}
