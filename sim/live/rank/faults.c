#include "sim/live/rank/faults.h"

#include "sim/base/units.h"
#include "sim/live/live.h"
#include "sim/live/rank/session.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define FREEZE_SIGNAL (SIGRTMIN + 7)
#define REPORT_PERIOD_S 0.2
/* A core that has slept wakes late and with cold caches, which would add to the fault. */
#define SPIN_S 20e-3

/* The rank's threads and the timer's share all of these, under `lock`. */
static GMutex lock;
static GCond timers_changed;
static Events *events;
static Injector *injector;
static int node, step_fd = -1;
static bool watches_calls, is_replaying, is_finished;
static GHashTable *slowdowns, *freezes; /* by Cause */
static double slowdown = 1, owed_s;
static double marked_s; /* up to which the rank's time has been accounted */
static double compute_s, mpi_s, watched_compute_s;
static int n_in_mpi;
static guint64 n_calls, n_corrupted;

static pthread_t main_thread;
static atomic_bool is_frozen;
static _Thread_local volatile sig_atomic_t holds_lock;

/* A thread that holds the lock must not stop, or the freeze could never end. */
static void stay_while_frozen(int signal_number G_GNUC_UNUSED)
{
    while (is_frozen && !holds_lock)
        nanosleep(&(struct timespec){0, 200000}, NULL);
}

static void take_lock(void)
{
    holds_lock = 1;
    g_mutex_lock(&lock);
}

static void release_lock(void)
{
    g_mutex_unlock(&lock);
    holds_lock = 0;
    stay_while_frozen(0);
}

static void account(double now_s)
{
    double passed_s = fmax(now_s - marked_s, 0);
    marked_s += passed_s;
    *(n_in_mpi ? &mpi_s : &compute_s) += passed_s;
    if (!n_in_mpi && !is_frozen)
        owed_s += passed_s * (slowdown - 1);
}

static void record_figure(const char *name, double value)
{
    record(session.recorder, (Record){RECORD_FIGURE, 0, session_now_s(), {value}, name});
}

/* All that would be lost if the rank were killed now. */
static void report(void)
{
    record_figure("compute_s", compute_s / session.scenario->ranks);
    record_figure("communication_s", mpi_s / session.scenario->ranks);
    if (n_corrupted)
        record_figure("corrupted", (double)n_corrupted);
    injector_record_hits(injector);
    json_t *saved = injector_save(injector);
    g_autofree char *carry = json_dumps(saved, JSON_COMPACT);
    json_decref(saved);
    record(session.recorder, (Record){RECORD_CARRY, .time_s = session_now_s(), .text = carry});
}

static bool strikes_here(Part part)
{
    return part.index == (part.kind == PART_RANK ? session.shared->rank : node);
}

static void crash(void *self G_GNUC_UNUSED, Cause *cause, Part part)
{
    if (is_replaying || !strikes_here(part))
        return;
    cause->hits++;
    report();
    session_end_job(part.kind == PART_RANK ? ENDING_CRASHED : ENDING_ABORTED, "rank %d on %s was killed",
                    session.shared->rank, g_get_host_name());
}

static void multiply(void *cause G_GNUC_UNUSED, void *factor, void *product)
{
    *(double *)product *= *(double *)factor;
}

static void update_effects(void)
{
    account(events->now_s);
    slowdown = 1;
    g_hash_table_foreach(slowdowns, multiply, &slowdown);
    is_frozen = g_hash_table_size(freezes) > 0;
}

static void slow(void *self G_GNUC_UNUSED, Cause *cause, Part part, double factor)
{
    if (!strikes_here(part))
        return;
    cause->hits += !is_replaying;
    g_hash_table_insert(slowdowns, cause, g_memdup2(&factor, sizeof factor));
    update_effects();
}

static void freeze(void *self G_GNUC_UNUSED, Cause *cause, Part part)
{
    if (is_replaying || !strikes_here(part))
        return;
    cause->hits++;
    g_hash_table_add(freezes, cause);
    update_effects();
    sigaction(FREEZE_SIGNAL, &(struct sigaction){.sa_handler = stay_while_frozen, .sa_flags = SA_RESTART},
              NULL);
    pthread_kill(main_thread, FREEZE_SIGNAL);
}

static void release(void *self G_GNUC_UNUSED, Cause *cause)
{
    g_hash_table_remove(slowdowns, cause);
    g_hash_table_remove(freezes, cause);
    update_effects();
}

static void refuse(void *self G_GNUC_UNUSED, const char *why)
{
    session_end_job(ENDING_REFUSED, "%s", why);
}

/* Only a node's crash comes here, to take down links that its dead ranks no longer use. */
static void impair(void *self G_GNUC_UNUSED, Cause *cause G_GNUC_UNUSED, Part part G_GNUC_UNUSED,
                   const Impairment *impairment G_GNUC_UNUSED)
{
}

static void mend(void *self G_GNUC_UNUSED, Cause *cause G_GNUC_UNUSED)
{
}

static void count_as_made(Fault *fault, const Hooks *hooks G_GNUC_UNUSED)
{
    fault->cause.hits += session.shared->rank == 0 && !is_replaying;
}

static void leave_to_operator(Fault *fault G_GNUC_UNUSED, const Hooks *hooks G_GNUC_UNUSED)
{
}

/* An external fault keeps its name and its times, and does nothing. */
static void disarm(FaultSpec *spec)
{
    const FaultModel *model = spec->model;
    FaultModel inert = {model->name,
                        model->help,
                        model->targets,
                        model->params,
                        model->config_size,
                        .begin = count_as_made,
                        .end = leave_to_operator};
    spec->model = g_memdup2(&inert, sizeof inert);
}

static void write_unless_replaying(Recorder *recorder G_GNUC_UNUSED, const Record *item)
{
    if (!is_replaying)
        record(session.recorder, *item);
}

bool faults_prepare(int rank, GError **error)
{
    static const Hooks hooks = {
        {.impair = impair, .mend = mend},
        {.crash = crash, .slow = slow, .freeze = freeze, .release = release, .refuse = refuse}};
    static Recorder recorder = {write_unless_replaying};
    static PartNames names;
    const Scenario *scenario = session.scenario;
    const Platform *platform = platform_new(&scenario->platform, scenario->ranks, scenario->seed, error);
    if (!platform)
        return false;
    names = scenario_part_names(scenario, platform);
    node = platform_node_of_rank(platform, rank);
    for (guint i = 0; i < scenario->faults->len; i++) {
        FaultSpec *spec = scenario->faults->pdata[i];
        if (spec->external)
            disarm(spec);
        g_autofree char *step_path = session_path(LIVE_STEP_FILE);
        if (spec->trigger.step != PARAM_UNSET && step_fd < 0)
            step_fd = open(step_path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    }
    events = events_new();
    slowdowns = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    freezes = g_hash_table_new(NULL, NULL);
    const json_t *carries = json_load_file(g_getenv(LIVE_CARRY_VARIABLE), 0, NULL);
    double reboot_s = scenario->recovery.policy == POLICY_NONE ? NAN : scenario->recovery.restart_delay_s;
    injector = injector_new(&(InjectorSetup){scenario->faults, &names, &hooks, events, &recorder,
                                             scenario->seed, reboot_s, json_array_get(carries, rank)},
                            error);
    watches_calls = injector && injector_watches_calls(injector);
    return injector != NULL;
}

static void catch_up(void)
{
    int step;
    if (is_finished)
        return;
    events_run_until(events, session_now_s());
    if (step_fd >= 0 && pread(step_fd, &step, sizeof step, 0) == sizeof step) {
        injector_reach_step(injector, step);
        events_run_until(events, events->now_s);
    }
    account(events->now_s);
}

/* Faults start on time even while the rank computes or waits. */
static void *keep_time(void *unused G_GNUC_UNUSED)
{
    pid_t launcher = getppid();
    guint64 n_reported_calls = 0;
    double report_s = 0;
    take_lock();
    while (!is_finished && getppid() == launcher) {
        catch_up();
        if (events->now_s >= report_s) {
            report();
            if (n_calls != n_reported_calls) {
                session.shared->progress_s = events->now_s;
                record(session.recorder, (Record){RECORD_PROGRESS, .time_s = events->now_s});
            }
            n_reported_calls = n_calls;
            report_s = events->now_s + REPORT_PERIOD_S;
        }
        double wait_s = fmin(events_next_s(events), report_s) - session_now_s();
        g_cond_wait_until(&timers_changed, &lock,
                          g_get_monotonic_time() + (gint64)ceil(wait_s * G_USEC_PER_SEC));
    }
    if (!is_finished)
        session_end_job(ENDING_ABORTED, "the launcher has gone");
    g_mutex_unlock(&lock);
    return NULL;
}

void faults_begin(void)
{
    take_lock();
    main_thread = pthread_self();
    marked_s = session.start_s;
    /* A restart finds the faults as the attempts before it have left them. */
    is_replaying = session.start_s > 0;
    events_run_until(events, session.start_s);
    is_replaying = false;
    g_thread_unref(g_thread_new("faultline", keep_time, NULL));
    release_lock();
}

void faults_pause(double seconds)
{
    double until_s = session_now_s() + seconds;
    for (double left_s; (left_s = until_s - session_now_s()) > 0;)
        if (left_s > SPIN_S)
            g_usleep((gulong)((left_s - SPIN_S) * G_USEC_PER_SEC));
}

void faults_enter_mpi(void)
{
    take_lock();
    catch_up();
    n_in_mpi++;
    n_calls++;
    double due_s = owed_s;
    owed_s = 0;
    compute_s += due_s;
    mpi_s -= due_s;
    release_lock();
    if (due_s > 0)
        faults_pause(due_s);
}

void faults_leave_mpi(void)
{
    take_lock();
    account(session_now_s());
    n_in_mpi--;
    release_lock();
}

bool faults_watch_calls(void)
{
    return watches_calls;
}

void faults_watch(WatchedCall call, GArray *tamperings)
{
    take_lock();
    call.rank = session.shared->rank;
    call.node = node;
    call.compute_s = compute_s - watched_compute_s;
    watched_compute_s = compute_s;
    double next_s = events_next_s(events);
    injector_watch(injector, &call, tamperings);
    if (events_next_s(events) < next_s)
        g_cond_signal(&timers_changed);
    release_lock();
}

void faults_count_hit(const Tampering *tampering)
{
    take_lock();
    n_corrupted += tampering->fault->spec->model->harm != HARMS_TIME;
    if (tampering->fault->cause.hits++ == 0)
        report();
    release_lock();
}

void faults_finish(void)
{
    take_lock();
    catch_up();
    is_finished = true;
    report();
    double now_s = session_now_s();
    g_autofree char *row = g_strdup_printf("%d\t%s\t%s\t%s\t", session.shared->rank, g_get_host_name(),
                                           number_format(compute_s).text, number_format(mpi_s).text);
    record(session.recorder, (Record){RECORD_COLUMNS, .time_s = now_s, .name = "ranks",
                                      .text = "rank\tnode\tcompute_s\twait_s\ttransfer_s"});
    record(session.recorder, (Record){RECORD_ROW, .time_s = now_s, .name = "ranks", .text = row});
    release_lock();
}
