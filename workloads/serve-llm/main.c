/* The timing of language-model serving with continuous batching (Yu et al., 2022): each iteration reads the
 * prompts of the new requests and makes one token for every request in the batch. */
#include "../common/ballast.h"
#include "../common/front_end.h"
#include "../common/llm.h"
#include "../common/random.h"

#include <math.h>
#include <stdlib.h>

#define REQUESTS_PER_REPLICA_PER_S 8
#define LENGTH_SPREAD 0.5

typedef struct {
    const Job *job;
    Llm llm;
    Service service;
    Ballast ballast;
    int n_peers;
    int mean_prompt_tokens;
    int mean_output_tokens;
    int prefill_tokens;
    MPI_Comm peers;
    int n_iterations;
} Server;

static const Option options[] = {
    {"tensor-parallel", OPTION_INT, offsetof(Server, n_peers), "2", "Ranks in a replica", .min = 1},
    {"max-batch", OPTION_INT, offsetof(Server, service.capacity), "32",
     "Requests that a replica works on at once", .min = 1, .max = 1e4},
    {"prompt-tokens", OPTION_INT, offsetof(Server, mean_prompt_tokens), "512",
     "Mean length of a prompt; lengths are uniform within half of it", .min = 1, .max = 1e6},
    {"output-tokens", OPTION_INT, offsetof(Server, mean_output_tokens), "64",
     "Mean length of an answer, likewise", .min = 1, .max = 1e6},
    {"prefill-tokens", OPTION_INT, offsetof(Server, prefill_tokens), "2048",
     "An iteration takes no further prompt once it has this many tokens of them", .min = 1, .max = 1e7},
    {0},
};

typedef struct {
    int32_t id;
    int n_known; /* tokens in the key-value cache */
    int n_to_make;
} Sequence;

typedef struct {
    Sequence *sequences;
    int count;
    bool is_stopped;
} Batch;

/* What the first rank of a replica tells its peers. No tokens means stop. */
typedef struct {
    double n_tokens;
    double n_sequences;
    double n_cached;   /* tokens whose keys and values are read */
    double n_attended; /* pairs of tokens */
} Iteration;

static int draw_length(const Server *server, int id, int which, int mean)
{
    uint64_t key = random_bits(random_key(server->service.seed, PURPOSE_LENGTHS), which);
    return max_int(1, (int)lround(mean * (1 + LENGTH_SPREAD * random_signed(key, id))));
}

/* The device is bound by arithmetic, or by reading the weights and the cache. */
static double iteration_time_s(const Server *server, Iteration iteration)
{
    const Llm *llm = &server->llm;
    double output = llm_embedding_parameters(llm),
           kv_width = (double)llm->hidden * llm->n_kv_heads / llm->n_heads;
    double flops =
        2 * iteration.n_sequences * output +
        llm->n_layers * (2 * iteration.n_tokens * llm_layer_parameters(llm, llm->n_active_experts) +
                         4 * iteration.n_attended * llm->hidden);
    double n_experts_read = fmin(llm->n_experts, iteration.n_tokens * llm->n_active_experts);
    double bytes = HALF_BYTES * (output + llm->n_layers * (llm_layer_parameters(llm, n_experts_read) +
                                                           2 * iteration.n_cached * kv_width));
    if (llm->device.flops_per_s == 0)
        return 0;
    return fmax(device_time_s(&llm->device, flops), bytes / llm->memory_bytes_per_s) / server->n_peers;
}

static int n_calls(const Server *server)
{
    return server->llm.tensor_calls == CALLS_PER_LAYER && server->n_peers > 1 ? 2 * server->llm.n_layers : 1;
}

static double call_bytes(const Server *server, double n_tokens)
{
    return 2.0 * server->llm.n_layers * n_tokens * server->llm.hidden * HALF_BYTES / n_calls(server);
}

/* Collective over the peers. Returns whether the replica goes on. */
static bool run_iteration(Server *server, Iteration iteration)
{
    if (MPI_Bcast(&iteration, sizeof iteration, MPI_BYTE, 0, server->peers) != MPI_SUCCESS ||
        iteration.n_tokens == 0)
        return false;
    double time_s = iteration_time_s(server, iteration) *
                    device_variation(&server->llm.device, server->job->rank, ++server->n_iterations);
    for (int call = 0; call < n_calls(server); call++) {
        sleep_for(time_s / n_calls(server));
        if (ballast_collective(&server->ballast, BALLAST_ALLREDUCE, call_bytes(server, iteration.n_tokens),
                               server->peers) != MPI_SUCCESS)
            return false;
    }
    return true;
}

/* Waits for a request only if the batch is empty. */
static bool next_request(const Job *job, Batch *batch, int32_t *id)
{
    int is_there = batch->count == 0;
    if (!is_there)
        MPI_Iprobe(0, TAG_REQUEST, job->comm, &is_there, MPI_STATUS_IGNORE);
    if (is_there)
        batch->is_stopped =
            MPI_Recv(id, sizeof *id, MPI_BYTE, 0, TAG_REQUEST, job->comm, MPI_STATUS_IGNORE) != MPI_SUCCESS ||
            *id == STOP_ID;
    return is_there && !batch->is_stopped;
}

static Iteration plan_iteration(const Server *server, Batch *batch)
{
    Iteration iteration = {.n_tokens = batch->count};
    for (int i = 0; i < batch->count; i++)
        iteration.n_cached += batch->sequences[i].n_known++;
    iteration.n_attended = iteration.n_cached;
    int32_t id;
    for (int n_read = 0; n_read < server->prefill_tokens && batch->count < server->service.capacity &&
                         next_request(server->job, batch, &id);) {
        int length = draw_length(server, id, 0, server->mean_prompt_tokens);
        batch->sequences[batch->count++] =
            (Sequence){id, length, draw_length(server, id, 1, server->mean_output_tokens)};
        n_read += length;
        iteration.n_tokens += length;
        iteration.n_attended += 0.5 * length * length;
    }
    iteration.n_sequences = batch->count;
    return batch->is_stopped ? (Iteration){0} : iteration;
}

static void report_tokens(const Server *server, Batch *batch, int n_old, Answer *answers)
{
    int n_answers = 0, n_kept = 0;
    for (int i = 0; i < batch->count; i++) {
        Sequence sequence = batch->sequences[i];
        if (i >= n_old)
            answers[n_answers++] = (Answer){ANSWER_FIRST_TOKEN, sequence.id};
        if (--sequence.n_to_make == 0)
            answers[n_answers++] = (Answer){ANSWER_DONE, sequence.id};
        else
            batch->sequences[n_kept++] = sequence;
    }
    batch->count = n_kept;
    service_reply(server->job, answers, n_answers);
}

static void lead_replica(Server *server)
{
    Batch batch = {allocate(server->service.capacity, sizeof(Sequence))};
    Answer *answers = allocate(2 * (size_t)server->service.capacity, sizeof *answers);
    for (int n_old = 0; run_iteration(server, plan_iteration(server, &batch)); n_old = batch.count)
        report_tokens(server, &batch, n_old, answers);
    service_reply_stopped(server->job);
    /* A replica that failed still takes what the front end sends. */
    batch.count = 0;
    for (int32_t id; !batch.is_stopped;)
        next_request(server->job, &batch, &id);
    free(batch.sequences);
    free(answers);
}

static bool take_part(Server *server)
{
    const Job *job = server->job;
    Service *service = &server->service;
    int replica = service_replica_of(service, job->rank);
    MPI_Comm_split(job->comm, replica < 0 ? MPI_UNDEFINED : replica, 0, &server->peers);
    MPI_Comm_set_errhandler(job->comm, MPI_ERRORS_RETURN);
    if (replica < 0)
        return job->rank != 0 || front_end_run(job, service);
    MPI_Comm_set_errhandler(server->peers, MPI_ERRORS_RETURN);
    if (service_member_of(service, job->rank) == 0)
        lead_replica(server);
    else
        while (run_iteration(server, (Iteration){0}))
            continue;
    MPI_Comm_free(&server->peers);
    return true;
}

static bool run(Job *job, char **arguments)
{
    Server server = {
        job,
        .llm = {.preset = PRESET_LLAMA3_8B, .tensor_calls = CALLS_PER_LAYER},
        .service = {.deadline_s = 2, .failover_s = 0.5, .poll_s = 1e-3, .streams = true},
    };
    const OptionGroup groups[] = {
        {service_options, &server.service}, {options, &server},
        {llm_options, &server.llm},         {device_options, &server.llm.device},
        {ballast_options, &server.ballast}, {0},
    };
    if (!llm_parse(job, arguments, groups, false, &server.llm) ||
        !llm_check_tensor_parallel(job, &server.llm, server.n_peers) ||
        !service_place(job, &server.service, server.n_peers, REQUESTS_PER_REPLICA_PER_S))
        return false;
    server.service.seed = server.llm.device.seed;
    double most_tokens =
        server.prefill_tokens + (1 + LENGTH_SPREAD) * server.mean_prompt_tokens + server.service.capacity;
    bool served =
        ballast_map(job, &server.ballast, server.n_peers > 1 ? call_bytes(&server, most_tokens) : 0) &&
        take_part(&server);
    ballast_unmap(&server.ballast);
    return served;
}

int main(int argc, char **argv)
{
    return job_main("serve-llm", argc, argv, run);
}
