/* What benchmarks measured on a real cluster, and how they measured it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { LIBRARY_MPI, LIBRARY_MPI_ON_GPU, LIBRARY_NCCL } Library;

/* The names of these two are those of mpi-bench, which repeats each measurement in the simulator. */
typedef enum { LOOP_SEPARATED, LOOP_BACK_TO_BACK } Loop;
typedef enum { STATISTIC_MEAN, STATISTIC_MAX, STATISTIC_FIRST } Statistic;

typedef struct {
    int nodes, ranks_per_node; /* both 0 if unknown */
} Shape;

typedef struct {
    double bytes;      /* of one message, or of a collective's whole vector with every rank's block */
    double measured_s; /* for one call, or one message of one pair */
    double predicted_s;
} TimedPoint;

/* One table of one file. */
typedef struct {
    const char *path;
    int line;
    const char *test;      /* static: ping-pong, stream, exchange, shift, or a collective's name */
    const char *algorithm; /* static: what the run forced, or NULL */
    Library library;
    Shape shape;
    Loop loop;
    Statistic statistic;
    int iterations; /* of a back-to-back loop */
    int window;     /* messages in flight in a stream or an exchange */
    GArray *points;
} TimingSeries;

typedef struct {
    GPtrArray *series;
    GPtrArray *notes; /* what was left out and why, each behind its file and line */
    GStringChunk *paths;
} Measurements;

/* Each source is FILE or FILE@NODESxRANKS_PER_NODE. A file that yields no series is refused with the cause.
 */
Measurements *measurements_read(const char *const *sources, GError **error);
void measurements_free(Measurements *measurements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurements, measurements_free)

/* The notes as lines for the user, the first ones only where there are many. The caller frees it. */
char *measurements_notes(const Measurements *measurements);

/* A copy of `header` with no points. */
TimingSeries *timing_series_new(const TimingSeries *header);
void timing_series_free(TimingSeries *series);

static inline TimedPoint *series_point(const TimingSeries *series, guint index)
{
    return &g_array_index(series->points, TimedPoint, index);
}

static inline int shape_ranks(Shape shape)
{
    return shape.nodes * shape.ranks_per_node;
}

/* True of ping-pong, stream and exchange, in which rank i works with rank i + p/2. */
bool test_is_paired(const char *test);

/* True of the collectives whose vector holds a block for each rank. */
bool test_has_blocks(const char *test);

const char *library_name(Library library);
