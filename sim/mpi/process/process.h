/* Makes each rank look like a process of its own to the C and C++ libraries. */
#pragma once

#include "sim/mpi/core/program.h"

typedef struct {
    const char *program;        /* its absolute path */
    const char *user_directory; /* for reads of relative paths that are not in the working directory */
    const char *stdin_path;     /* or NULL */
    int n_ranks;
    int attempt;
    int seed;       /* of what the ranks read as entropy */
    double start_s; /* of this attempt */
} ProcessSetup;

/* What a program's start-up object knows of it. */
typedef struct {
    int (*main)(int argc, char **argv, char **environment);
    void *dso_handle;
} ProgramImage;

/* From the launcher's .preinit_array, before the C++ library takes hold of the standard streams. */
EXPORTED void faultline_capture_streams(void);

/* Once, before any rank is loaded, in the run's working directory. `setup` must outlive the ranks. */
void process_setup(const ProcessSetup *setup);

/* For each rank, before its program's constructors run. */
void process_attach(Rank *rank);

/* Calls main with its own copy of `arguments`, then exits as a process does. Starts on the simulator's side.
 */
_Noreturn void process_run(Rank *rank, const ProgramImage *image, char *const *arguments);

/* Whether ranks can share one copy of the program because it has no variables of its own. */
bool program_is_stateless(const char *path);

/* The start-up object calls these: from its earliest constructor, and when a shell runs the program. */
EXPORTED void faultline_image_loaded(const ProgramImage *image);
EXPORTED void faultline_executed_directly(char **arguments);

/* The engine defines these two. faultline_image_loaded calls the first, before the program's constructors.
 * The start-up object calls the second from user_main_, where SMPI enters the program. */
EXPORTED void faultline_rank_loading(void);
EXPORTED _Noreturn void faultline_rank_main(const ProgramImage *image);
