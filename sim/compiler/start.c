/* Linked into every program: its ways in, as a rank and as an executable. It has no variables, so that a
 * program without any of its own stays stateless. */
#include "sim/mpi/process/process.h"

#if defined(__x86_64__)
#define DYNAMIC_LOADER "/lib64/ld-linux-x86-64.so.2"
#elif defined(__aarch64__)
#define DYNAMIC_LOADER "/lib/ld-linux-aarch64.so.1"
#endif

/* Makes a shared object executable. */
__attribute__((section(".interp"), used)) static const char loader[] = DYNAMIC_LOADER;

typedef int Main(int argc, char **argv, char **environment);
typedef int Start(Main *entry, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack);

extern Main main;
extern Start __real___libc_start_main;
extern void *__dso_handle;

Start __wrap___libc_start_main;
EXPORTED void user_main_(void);

static const ProgramImage image = {.main = main, .dso_handle = &__dso_handle};

static void announce(void)
{
    faultline_image_loaded(&image);
}

/* Ahead of every priority that a program may use. */
__attribute__((section(".init_array.00001"), used)) static void (*const first_constructor)(void) = announce;

/* SMPI enters here in preference to main. */
void user_main_(void)
{
    faultline_rank_main(&image);
}

int __wrap___libc_start_main(Main *entry, int argc, char **argv, void *init, void *fini, void *loader_fini,
                             void *stack)
{
    faultline_executed_directly(argv);
    return __real___libc_start_main(entry, argc, argv, init, fini, loader_fini, stack);
}
