#include "front_end.h"

#include "checkpoint.h"
#include "device.h"
#include "ledger.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A silent replica gets no requests until it is heard again. */
typedef enum { REPLICA_UP, REPLICA_SILENT, REPLICA_GONE } ReplicaState;

typedef struct {
    bool is_taken;
    int32_t *message; /* starts with the id */
    MPI_Request send;
} Slot;

typedef struct {
    ReplicaState state;
    int first_rank;
    int n_held;
    double heard_s; /* or when it last became busy */
    Slot *slots;
    Answer *answers;
} Replica;

typedef struct {
    const Job *job;
    const Service *service;
    Ledger ledger;
    Replica *replicas;
    MPI_Request *receives; /* one for each replica that is not gone */
    double origin_s;
    int first_waiting;
    int turn; /* breaks ties between replicas */
} FrontEnd;

static double now_s(const FrontEnd *front)
{
    return MPI_Wtime() - front->origin_s;
}

static int message_bytes(const Service *service)
{
    return (int)sizeof(int32_t) + service->payload_bytes;
}

/* Its requests go back into the queue. If it answers one after all, the first answer counts. */
static void take_out(FrontEnd *front, int index, ReplicaState state)
{
    Replica *replica = &front->replicas[index];
    if (replica->state == REPLICA_GONE)
        return;
    replica->state = state;
    job_print(front->job, "replica %d is %s", index, state == REPLICA_GONE ? "gone" : "silent");
    for (const Slot *slot = replica->slots; slot < replica->slots + front->service->capacity; slot++)
        if (slot->is_taken && front->ledger.requests[*slot->message].state == REQUEST_SENT) {
            front->ledger.requests[*slot->message].state = REQUEST_WAITING;
            front->first_waiting = min_int(front->first_waiting, *slot->message);
        }
}

static void expect_reply(FrontEnd *front, int index)
{
    const Service *service = front->service;
    Replica *replica = &front->replicas[index];
    if (MPI_Irecv(replica->answers, 2 * service->capacity * (int)sizeof(Answer), MPI_BYTE,
                  replica->first_rank + service->answering_member, TAG_REPLY, front->job->comm,
                  &front->receives[index]) != MPI_SUCCESS)
        take_out(front, index, REPLICA_GONE);
}

static void take_answer(FrontEnd *front, Replica *replica, Answer answer, double time_s)
{
    for (Slot *slot = replica->slots; slot < replica->slots + front->service->capacity; slot++)
        if (slot->is_taken && *slot->message == answer.id) {
            ledger_record(&front->ledger, answer, time_s);
            if (answer.kind == ANSWER_DONE) {
                slot->is_taken = false;
                replica->n_held--;
            }
            return;
        }
}

static void take_reply(FrontEnd *front, int index, MPI_Status *status)
{
    Replica *replica = &front->replicas[index];
    int n_bytes;
    MPI_Get_count(status, MPI_BYTE, &n_bytes);
    if (n_bytes > 0 && replica->answers[0].kind == ANSWER_STOPPED) {
        take_out(front, index, REPLICA_GONE);
        return;
    }
    if (replica->state == REPLICA_SILENT) {
        replica->state = REPLICA_UP;
        job_print(front->job, "replica %d is back", index);
    }
    replica->heard_s = now_s(front);
    for (int i = 0; i < n_bytes / (int)sizeof(Answer); i++)
        take_answer(front, replica, replica->answers[i], replica->heard_s);
    expect_reply(front, index);
}

static void take_replies(FrontEnd *front)
{
    for (;;) {
        int index = MPI_UNDEFINED, is_done = 0;
        MPI_Status status;
        int error = MPI_Testany(front->service->n_replicas, front->receives, &index, &is_done, &status);
        if (index == MPI_UNDEFINED)
            return;
        if (error == MPI_SUCCESS) {
            take_reply(front, index, &status);
        } else {
            front->receives[index] = MPI_REQUEST_NULL;
            take_out(front, index, REPLICA_GONE);
        }
    }
}

/* Returns whether any replica owes an answer. */
static bool watch_replicas(FrontEnd *front, double time_s)
{
    double failover_s = front->service->failover_s;
    bool any_busy = false;
    for (int index = 0; index < front->service->n_replicas; index++) {
        const Replica *replica = &front->replicas[index];
        bool is_busy = replica->n_held > 0 && replica->state != REPLICA_GONE;
        if (is_busy && replica->state == REPLICA_UP && failover_s > 0 &&
            time_s - replica->heard_s > failover_s)
            take_out(front, index, REPLICA_SILENT);
        any_busy |= is_busy;
    }
    return any_busy;
}

/* Negative if none has room. */
static int least_busy(FrontEnd *front)
{
    int n_replicas = front->service->n_replicas, best = -1, fewest = front->service->capacity;
    for (int i = 0; i < n_replicas && fewest > 0; i++) {
        int index = (front->turn + i) % n_replicas;
        if (front->replicas[index].state == REPLICA_UP && front->replicas[index].n_held < fewest) {
            best = index;
            fewest = front->replicas[index].n_held;
        }
    }
    if (best >= 0)
        front->turn = best + 1;
    return best;
}

static void send_request(FrontEnd *front, int index, int id, double time_s)
{
    const Service *service = front->service;
    Replica *replica = &front->replicas[index];
    Slot *slot = replica->slots;
    while (slot->is_taken)
        slot++;
    /* The slot's last request was answered, so that send is over. */
    MPI_Wait(&slot->send, MPI_STATUS_IGNORE);
    slot->is_taken = true;
    *slot->message = id;
    if (service->write_payload)
        service->write_payload(service->context, id, slot->message + 1);
    if (replica->n_held++ == 0)
        replica->heard_s = time_s;
    front->ledger.requests[id].state = REQUEST_SENT;
    if (MPI_Isend(slot->message, message_bytes(service), MPI_BYTE, replica->first_rank, TAG_REQUEST,
                  front->job->comm, &slot->send) != MPI_SUCCESS)
        take_out(front, index, REPLICA_GONE);
}

/* Returns when the next request arrives, or infinity if the queue cannot move. */
static double dispatch(FrontEnd *front, double time_s)
{
    while (front->first_waiting < front->ledger.n_requests) {
        const Request *request = &front->ledger.requests[front->first_waiting];
        if (request->arrival_s > time_s)
            return request->arrival_s;
        int index = request->state == REQUEST_WAITING ? least_busy(front) : -1;
        if (request->state == REQUEST_WAITING && index < 0)
            break;
        int id = front->first_waiting++;
        if (index >= 0)
            send_request(front, index, id, time_s);
    }
    return INFINITY;
}

/* MPI cannot wait with a time limit, so the front end polls while answers are owed. */
static void serve(FrontEnd *front)
{
    const Service *service = front->service;
    for (;;) {
        take_replies(front);
        double time_s = now_s(front);
        if (ledger_advance(&front->ledger, time_s))
            return;
        bool any_busy = watch_replicas(front, time_s);
        int first_waiting = front->first_waiting;
        double next_s = dispatch(front, time_s);
        if (any_busy || first_waiting != front->first_waiting || isinf(next_s))
            next_s = fmin(next_s, time_s + service->poll_s);
        else
            next_s = fmin(next_s, front->ledger.window * service->window_s);
        sleep_for(fmax(next_s - now_s(front), 1e-6));
    }
}

static void open_replicas(FrontEnd *front)
{
    const Service *service = front->service;
    front->replicas = allocate(service->n_replicas, sizeof *front->replicas);
    front->receives = allocate(service->n_replicas, sizeof(MPI_Request));
    for (int index = 0; index < service->n_replicas; index++) {
        Replica *replica = &front->replicas[index];
        replica->first_rank = service->first_rank + index * service->replica_size;
        replica->answers = allocate(2 * (size_t)service->capacity, sizeof(Answer));
        replica->slots = allocate(service->capacity, sizeof(Slot));
        for (int i = 0; i < service->capacity; i++)
            replica->slots[i] =
                (Slot){.message = allocate(message_bytes(service), 1), .send = MPI_REQUEST_NULL};
        front->receives[index] = MPI_REQUEST_NULL;
        expect_reply(front, index);
    }
}

static void close_replica(FrontEnd *front, int index)
{
    Replica *replica = &front->replicas[index];
    int32_t stop = STOP_ID;
    MPI_Request *receive = &front->receives[index];
    if (MPI_Send(&stop, sizeof stop, MPI_BYTE, replica->first_rank, TAG_REQUEST, front->job->comm) !=
            MPI_SUCCESS &&
        *receive != MPI_REQUEST_NULL)
        MPI_Cancel(receive);
    while (*receive != MPI_REQUEST_NULL) {
        MPI_Status status;
        int is_cancelled = 0;
        if (MPI_Wait(receive, &status) != MPI_SUCCESS)
            break;
        MPI_Test_cancelled(&status, &is_cancelled);
        if (!is_cancelled && replica->answers[0].kind != ANSWER_STOPPED)
            expect_reply(front, index);
    }
    for (int i = 0; i < front->service->capacity; i++) {
        MPI_Wait(&replica->slots[i].send, MPI_STATUS_IGNORE);
        free(replica->slots[i].message);
    }
    free(replica->slots);
    free(replica->answers);
}

static double wall_clock_s(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Clients do not wait for a restart, so a checkpoint keeps the time at which they began. */
bool front_end_run(const Job *job, const Service *service)
{
    Job alone = job_alone(job);
    CheckpointConfig config = {service->clock_path, .every = 1};
    double start_s = wall_clock_s();
    Checkpoint checkpoint = {&alone, &config, .state = &start_s, .shared_bytes = sizeof start_s,
                             .is_quiet = true};
    snprintf(checkpoint.settings, sizeof checkpoint.settings, "%s, %g requests a second for %g s, seed %d",
             job->name, service->requests_per_s, service->duration_s, service->seed);
    int is_restart;
    bool resumed = checkpoint_resume(&checkpoint, &is_restart);
    if (resumed && !is_restart)
        checkpoint_save(&checkpoint, 1);

    double elapsed_s = is_restart ? fmax(0, wall_clock_s() - start_s) : 0;
    FrontEnd front = {job, service, .origin_s = MPI_Wtime() - elapsed_s};
    if (resumed)
        front.ledger = ledger_new(job, service, elapsed_s);
    open_replicas(&front);
    if (resumed) {
        serve(&front);
        ledger_close(&front.ledger);
        checkpoint_remove(&checkpoint);
    }
    for (int index = 0; index < service->n_replicas; index++)
        close_replica(&front, index);
    ledger_free(&front.ledger);
    free(front.replicas);
    free(front.receives);
    return resumed;
}
