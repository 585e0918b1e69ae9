#include "service.h"

#define MAX_REQUESTS 2e7
#define MAX_WINDOWS 1e6
/* A job that dies never prints the window under way, so this bounds the error of its availability. */
#define DEFAULT_WINDOWS 100

const Option service_options[] = {
    {"rate", OPTION_REAL, offsetof(Service, requests_per_s), NULL,
     "Requests a second, arriving as a Poisson process (default: a moderate load for each replica)",
     .min = 1e-6},
    {"duration", OPTION_SECONDS, offsetof(Service, duration_s), "10s", "How long requests arrive",
     .min = 1e-6},
    {"window", OPTION_SECONDS, offsetof(Service, window_s), NULL,
     "Time between progress lines (default: a hundredth of --duration)", .min = 1e-6},
    {"deadline", OPTION_SECONDS, offsetof(Service, deadline_s), NULL, "When a client gives up", .min = 1e-6},
    {"failover", OPTION_SECONDS, offsetof(Service, failover_s), NULL,
     "Silence of a busy replica after which its requests go to another; 0s never moves them"},
    {"poll", OPTION_SECONDS, offsetof(Service, poll_s), NULL, "How often the front end looks for answers",
     .min = 1e-6},
    {"checkpoint", OPTION_TEXT, offsetof(Service, clock_path), "serve.checkpoint",
     "File that tells a restarted service when the requests began"},
    {0},
};

bool service_place(const Job *job, Service *service, int replica_size, double requests_per_s)
{
    service->replica_size = replica_size;
    service->n_replicas = (job->size - 1) / replica_size;
    service->first_rank = job->size - service->n_replicas * replica_size;
    if (service->n_replicas == 0)
        return job_refuse(job, "the front end and a replica of %d need %d ranks, not %d", replica_size,
                          replica_size + 1, job->size);
    if (service->requests_per_s == 0)
        service->requests_per_s = requests_per_s * service->n_replicas;
    if (service->window_s == 0)
        service->window_s = service->duration_s / DEFAULT_WINDOWS;
    if (service->requests_per_s * service->duration_s > MAX_REQUESTS)
        return job_refuse(job, "--rate x --duration is over the limit of %.0f requests", MAX_REQUESTS);
    if (service->duration_s / service->window_s > MAX_WINDOWS)
        return job_refuse(job, "the run would print over %.0f lines; lengthen --window", MAX_WINDOWS);
    job_print(job, "%s: %d replicas of %d ranks from rank %d on, %g requests a second", job->name,
              service->n_replicas, replica_size, service->first_rank, service->requests_per_s);
    return true;
}

int service_replica_of(const Service *service, int rank)
{
    return rank < service->first_rank ? -1 : (rank - service->first_rank) / service->replica_size;
}

int service_member_of(const Service *service, int rank)
{
    return (rank - service->first_rank) % service->replica_size;
}

int service_reply(const Job *job, const Answer *answers, int n_answers)
{
    return MPI_Send(answers, n_answers * (int)sizeof *answers, MPI_BYTE, 0, TAG_REPLY, job->comm);
}

void service_reply_stopped(const Job *job)
{
    service_reply(job, &(Answer){.kind = ANSWER_STOPPED}, 1);
}
