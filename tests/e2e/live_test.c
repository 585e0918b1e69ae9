#include "tests/support/support.h"

#include <criterion/criterion.h>

TestSuite(live, .init = scratch_enter, .fini = scratch_leave);

#define MPIRUN                                                                                              \
    "mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1", \
        "--mca", "btl", "self,vader", "--mca", OPENMPI_INTERFACE_KEY, "lo", "--mca", "mpi_yield_when_idle", \
        "1", "--mca", "odls_base_sigkill_timeout", "0", "-n", "2"
#define STRUCK TEST_PROGRAM("struck.openmpi")
#define LIVE(fault, ...) RUN_FAULTLINE("live", "--out", "real", "--fault", fault, "--", MPIRUN, __VA_ARGS__)
#define LIVE_WITHOUT_TWIN(fault, ...) \
    RUN_FAULTLINE("live", "--no-baseline", "--out", "real", "--fault", fault, "--", MPIRUN, __VA_ARGS__)

static void simulate(const char *fault, const char *mode)
{
    RUN_FAULTLINE("run", "-n", "2", "--out", "simulated", "--set", "compute=declared", "--fault", fault, "--",
                  TEST_PROGRAM("struck"), mode, "4");
}

Test(live, a_bit_flip_gives_the_verdict_and_the_output_of_a_simulation)
{
    const char *fault = "bit-flip rank=1 call=allreduce nth=4 element=0 bit=22";
    assert_status(LIVE(fault, STRUCK, "sum", "4"), 0);
    simulate(fault, "sum");
    cr_assert_str_eq(summary_text("real", "verdict"), "wrong-result");
    cr_assert_str_eq(summary_text("simulated", "verdict"), "wrong-result");
    cr_assert_str_eq(program_output("real", 1), program_output("simulated", 1));
    cr_assert_eq(csv_table_number(result_table("real", "faults.csv"), 0, "hits"), 1);
    cr_assert_eq(result_table("real", "ranks.csv")->n_rows, 2);
    assert_status(RUN_FAULTLINE("report", "real", "simulated"), 0);
}

Test(live, faults_in_calls_do_what_they_do_in_a_simulation)
{
    const char *const cases[][2] = {
        {"zero-data rank=0 call=bcast nth=2", "spread"},
        {"nan-data rank=1 call=recv where=receive nth=3 element=0", "stream"},
        {"wrong-values rank=0 share=1 factor=3", "lenient"},
        {"bad-argument rank=0 call=send nth=2 argument=count bit=3", "stream"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_status(LIVE_WITHOUT_TWIN(cases[i][0], STRUCK, cases[i][1], "4"), 0);
        simulate(cases[i][0], cases[i][1]);
        cr_assert_str_eq(sorted_lines(program_output("real", ALL_RANKS)),
                         sorted_lines(program_output("simulated", ALL_RANKS)));
        cr_assert_str_neq(sorted_lines(program_output("real", ALL_RANKS)),
                          sorted_lines(program_output("simulated/baseline", ALL_RANKS)));
    }
}

/* Only lower bounds, which no load on the machine can break. */
Test(live, stragglers_delays_and_freezes_take_their_time)
{
    const char *const faults[] = {"straggler rank=1 slowdown=6", "message-delay rank=1 add=50ms every=1",
                                  "rank-freeze rank=1 at=0s for=200ms"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        assert_status(LIVE_WITHOUT_TWIN(faults[i], STRUCK, "sum", "4"), 0);
        cr_assert_geq(summary_number("real", "time_s"), 0.2, "%s", faults[i]);
        cr_assert_gt(summary_number("real", "fault_hits"), 0);
    }
}

Test(live, a_crash_strikes_once_and_the_job_restarts)
{
    assert_status(RUN_FAULTLINE("live", "--no-baseline", "--out", "real", "--set", "recovery.policy=restart",
                                "--fault", "rank-crash rank=1 call=allreduce nth=3", "--", MPIRUN, STRUCK,
                                "sum", "4"),
                  0);
    cr_assert_str_eq(summary_text("real", "verdict"), "recovered");
    cr_assert_eq(summary_number("real", "attempts"), 2);
    cr_assert_eq(result_table("real", "faults.csv")->n_rows, 1);
    cr_assert_eq(count_rows(result_table("real", "recovery.csv"), "target", "rank1"), 1);
}

Test(live, mpi4py_reads_the_users_files_and_diverges)
{
    write_file("data/value", "2.5");
    write_file("train.py", "from array import array\n"
                           "from mpi4py import MPI\n"
                           "for step in range(1, 4):\n"
                           "    loss = array('d', [float(open('data/value').read())])\n"
                           "    MPI.COMM_WORLD.Allreduce(MPI.IN_PLACE, loss)\n"
                           "    if MPI.COMM_WORLD.rank == 0:\n"
                           "        print(f'step={step} loss={loss[0]}')\n"
                           "open('data/value', 'a').write('0')\n");
    assert_status(LIVE("nan-data rank=1 call=allreduce nth=3", "/usr/bin/python3", "train.py"), 0);
    cr_assert_str_eq(summary_text("real", "verdict"), "diverged");
    cr_assert_eq(summary_number("real", "baseline_metrics.loss"), 5);
    cr_assert_eq(result_table("real", "convergence.csv")->n_rows, 3);
    cr_assert_str_eq(read_file("data/value"), "2.5");
}

Test(live, a_fault_made_by_hand_is_recorded_beside_the_port_counters)
{
    write_file("sysfs/mlx5_0/ports/1/rate", "200 Gb/sec (4X HDR)\n");
    write_file("sysfs/mlx5_0/ports/1/counters/link_downed", "7\n");
    g_setenv("FAULTLINE_LIVE_SYSFS", "sysfs", true);
    /* The counter moves once its first value has been read. */
    write_file("pull.py",
               "import glob, os, time\n"
               "from mpi4py import MPI\n"
               "while not any(b'LinkDowned' in open(name, 'rb').read() for name in glob.glob('.live/0')):\n"
               "    time.sleep(0.01)\n"
               "if MPI.COMM_WORLD.rank == 0:\n"
               "    open(os.environ['FAULTLINE_LIVE_SYSFS'] + '/mlx5_0/ports/1/counters/link_downed', "
               "'w').write('9')\n");
    assert_status(
        LIVE_WITHOUT_TWIN("link-down link=node0:leaf0 at=0s external=true", "/usr/bin/python3", "pull.py"),
        0);
    cr_assert_eq(find_row(result_table("real", "faults.csv"), "kind", "link-down"), 0);
    CsvTable *ports = result_table("real", "ports.csv");
    cr_assert_eq(csv_table_number(ports, ports->n_rows - 1, "LinkDownedCounter"), 2);
    cr_assert_eq(csv_table_number(ports, 0, "rate_bytes_per_s"), 25e9);
}

static void assert_refused(Ran ran, const char *cause)
{
    assert_status(ran, 2);
    assert_contains(ran.err, cause);
}

Test(live, what_it_cannot_do_is_refused_by_name)
{
    assert_refused(LIVE("link-down link=node0:leaf0", STRUCK, "sum", "4"), "cannot inject link-down");
    assert_refused(LIVE("message-reorder rank=0", STRUCK, "sum", "4"), "cannot inject message-reorder");
    assert_refused(LIVE("rank-crash rank=0 caller=1 nth=2", STRUCK, "sum", "4"), "only on that rank");
    assert_refused(LIVE_WITHOUT_TWIN("bit-flip rank=0 hop=1", STRUCK, "sum", "4"),
                   "the messages inside a call");
    assert_refused(RUN_FAULTLINE("live", "--out", "real", "--", MPIRUN, "true"), "MPI_Init");
    assert_refused(RUN_FAULTLINE("live", "--out", "real", "-n", "3", "--", MPIRUN, STRUCK, "sum", "4"),
                   "add -n 2");
}
