/* A program that is executed directly, as ./configure executes its tests. */
#include "sim/mpi/process/image.h"
#include "sim/mpi/process/state.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool starts_mpi(void)
{
    for (const Image *image = _r_debug.r_map; image; image = image->l_next) {
        bool is_simulator = strstr(image->l_name, "/libfaultline.") || strstr(image->l_name, "/libsimgrid.");
        if (!is_simulator && (image_imports(image, "MPI_Init") || image_imports(image, "PMPI_Init")))
            return true;
    }
    return false;
}

/* Returns if the program can do without the simulator. */
void faultline_executed_directly(char **arguments)
{
    if (!starts_mpi())
        return;
    if (g_getenv("OMPI_COMM_WORLD_SIZE") || g_getenv("PMI_SIZE")) {
        fprintf(stderr,
                "%s was built for Faultline: start it with `faultline run -n RANKS -- %s`, or rebuild it "
                "with mpicc\n",
                arguments[0], arguments[0]);
        _exit(2);
    }
    static const char inside_library;
    g_autofree char *faultline =
        g_canonicalize_filename("../../../bin/faultline", image_at(&inside_library)->l_name);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, faultline, "alone", program, NULL);
    g_strv_builder_addv(builder, (const char **)arguments + 1);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    execv(faultline, command);
    fprintf(stderr, "%s: cannot run %s: %s\n", arguments[0], faultline, g_strerror(errno));
    _exit(3);
}
