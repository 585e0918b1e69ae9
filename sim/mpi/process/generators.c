#include "sim/mpi/process/generators.h"

#include "sim/base/random.h"

#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

struct Generators {
    struct random_data random;
    int32_t table[32]; /* the size that rand starts with */
    struct drand48_data rand48;
    gsl_rng *entropy;
};

static Generators *generators_of(Process *process)
{
    if (g_once_init_enter(&process->generators)) {
        Generators *own = g_new0(Generators, 1);
        initstate_r(1, (char *)own->table, sizeof own->table, &own->random);
        g_once_init_leave(&process->generators, own);
    }
    return process->generators;
}

/* Outside the ranks, the caller is a process like any other. */
static Generators *current(void)
{
    static Process outside;
    Process *process = process_current();
    return generators_of(process ? process : &outside);
}

EXPORTED long random(void)
{
    int32_t value;
    random_r(&current()->random, &value);
    return value;
}

EXPORTED int rand(void)
{
    return (int)random();
}

EXPORTED void srandom(unsigned seed)
{
    srandom_r(seed, &current()->random);
}
ALSO_AS(srand, srandom);

EXPORTED char *initstate(unsigned seed, char *table, size_t size)
{
    struct random_data *state = &current()->random;
    char *previous = (char *)(state->state - 1);
    return initstate_r(seed, table, size, state) == 0 ? previous : NULL;
}

EXPORTED char *setstate(char *table)
{
    struct random_data *state = &current()->random;
    char *previous = (char *)(state->state - 1);
    return setstate_r(table, state) == 0 ? previous : NULL;
}

EXPORTED double drand48(void)
{
    double value;
    drand48_r(&current()->rand48, &value);
    return value;
}

EXPORTED long lrand48(void)
{
    long value;
    lrand48_r(&current()->rand48, &value);
    return value;
}

EXPORTED long mrand48(void)
{
    long value;
    mrand48_r(&current()->rand48, &value);
    return value;
}

EXPORTED void srand48(long seed)
{
    srand48_r(seed, &current()->rand48);
}

EXPORTED unsigned short *seed48(unsigned short seed[3])
{
    struct drand48_data *state = &current()->rand48;
    seed48_r(seed, state);
    return state->__old_x;
}

EXPORTED void lcong48(unsigned short parameters[7])
{
    lcong48_r(parameters, &current()->rand48);
}

void generators_fill(Process *process, void *bytes, size_t size)
{
    const ProcessSetup *setup = process_settings();
    Generators *own = generators_of(process);
    if (!own->entropy)
        own->entropy = random_stream_new(
            setup->seed, "entropy", (uint64_t)setup->attempt << 32 | (uint64_t)rank_index(process->rank));
    for (size_t i = 0; i < size; i++)
        ((guint8 *)bytes)[i] = (guint8)gsl_rng_uniform_int(own->entropy, 256);
}

EXPORTED ssize_t getrandom(void *bytes, size_t size, unsigned flags)
{
    Process *process = process_current();
    if (!process)
        return REAL(getrandom)(bytes, size, flags);
    generators_fill(process, bytes, size);
    return (ssize_t)size;
}

EXPORTED int getentropy(void *bytes, size_t size)
{
    return getrandom(bytes, size, 0) == (ssize_t)size ? 0 : -1;
}

/* std::random_device, which would ask the processor. */
EXPORTED unsigned random_device_value(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned random_device_value(void *device)
{
    (void)device;
    unsigned value = 0;
    getrandom(&value, sizeof value, 0);
    return value;
}
