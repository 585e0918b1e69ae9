#include "sim/mpi/host/smpi_host.h"

#include "sim/base/error.h"
#include "sim/mpi/core/bursts.h"
#include "sim/mpi/core/call.h"
#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/scheduler.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/host/capacity.h"

#include <malloc.h>
#include <simgrid/actor.h>
#include <sys/mman.h>
#include <unistd.h>

/* SMPI's own world, whose error handler its calls on info objects use. */
#undef MPI_COMM_WORLD

/* SimGrid's network and processors are not used. */
static const char simgrid_platform[] =
    "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>"
    "<platform version='4.1'><zone id='job' routing='None'><host id='host' speed='1f'/></zone></platform>";

/* SimGrid clears each stack that malloc does not map afresh, which would make all of it resident. */
enum { MAPPED_FROM_BYTES_AT_START = 32 << 10, MAPPED_FROM_BYTES = 32 << 20, KEPT_FREE_BYTES = 256 << 20 };

static char *const *program_arguments;
static Profile *compute_profile;
static bool privatised;

static Rank *attach_own_rank(void)
{
    Rank *rank = &world.ranks[sg_actor_self_get_pid() - 1];
    /* Not earlier, or SimGrid would replace the handlers with its own. */
    if (rank->index == 0) {
        guard_install();
        mallopt(M_MMAP_THRESHOLD, MAPPED_FROM_BYTES);
        mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
        mallopt(M_TOP_PAD, MAPPED_FROM_BYTES_AT_START);
    }
    process_attach(rank);
    return rank;
}

void faultline_rank_loading(void)
{
    if (privatised)
        rank_leave(guard.current = attach_own_rank());
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void raise_smpi_error(MPI_Comm *comm, int *error, ...)
{
    (void)comm;
    call_result("a call on an info object", *error);
}

static void start_smpi(void)
{
    static MPI_Errhandler forwarding;
    PMPI_Init(NULL, NULL);
    if (!forwarding)
        PMPI_Errhandler_create(raise_smpi_error, &forwarding);
    PMPI_Errhandler_set(MPI_COMM_WORLD, forwarding);
}

static _Noreturn void die_of_signal(Rank *rank)
{
    if (rank_running())
        rank_enter(NULL);
    Rank *victim = guard_take_victim();
    if (victim == rank)
        rank_die(rank, guard_signal());
    /* The call that touched the other rank's memory cannot be taken up again. */
    ending_crash_now(victim, guard_signal());
    scheduler_park_for_ever(rank);
}

static _Noreturn void run_guarded(const ProgramImage *image)
{
    sigjmp_buf crash_point;
    guard.current->crash_point = &crash_point;
    if (sigsetjmp(crash_point, 0))
        die_of_signal(guard.current);
    process_run(guard.current, image, program_arguments);
}

void faultline_rank_main(const ProgramImage *image)
{
    Rank *rank = privatised ? rank_enter(NULL) : attach_own_rank();
    guard.current = NULL;
    start_smpi();
    scheduler_join(rank);
    if (compute_profile)
        bursts_attach(rank, compute_profile, image, platform_node_speed(world.platform, rank->node));
    run_guarded(image);
}

void smpi_host_run(const ProcessSetup *setup, char *const *arguments, Profile *profile, GError **error)
{
    program_arguments = arguments;
    compute_profile = profile;
    privatised = !program_is_stateless(setup->program);
    bool guard_stacks;
    if (!capacity_check(setup->n_ranks, privatised ? setup->program : NULL, &guard_stacks, error))
        return;
    int platform_fd = memfd_create("platform", MFD_CLOEXEC);
    if (write(platform_fd, simgrid_platform, sizeof simgrid_platform - 1) < 0) {
        error_simulator(error, "cannot make SimGrid's platform: %s", g_strerror(errno));
        return;
    }
    mallopt(M_MMAP_MAX, G_MAXINT);
    mallopt(M_MMAP_THRESHOLD, MAPPED_FROM_BYTES_AT_START);
    char *argv[] = {"faultline-engine",
                    g_strdup_printf("/proc/self/fd/%d", platform_fd),
                    g_strdup_printf("--cfg=smpi/np:%d", setup->n_ranks),
                    privatised ? "--cfg=smpi/privatization:dlopen" : "--cfg=smpi/privatization:no",
                    g_strdup_printf("--cfg=smpi/tmpdir:%s", g_get_tmp_dir()),
                    "--cfg=smpi/simulate-computation:no",
                    g_strdup_printf("--cfg=contexts/stack-size:%d", (int)(world.runtime->stack_bytes / 1024)),
                    guard_stacks ? "--cfg=contexts/guard-size:1" : "--cfg=contexts/guard-size:0",
                    "--log=root.thres:critical",
                    NULL};
    process_setup(setup);
    smpi_main(setup->program, G_N_ELEMENTS(argv) - 1, argv);
    error_simulator(error, "SMPI stopped before the job had ended");
}
