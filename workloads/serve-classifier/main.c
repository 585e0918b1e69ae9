/* A replicated classifier with one layer on each rank of a replica. Its predictions are real. */
#include "../common/front_end.h"
#include "../common/learner.h"
#include "../common/matrix.h"

#include <stdlib.h>
#include <string.h>

#define REQUESTS_PER_REPLICA_PER_S 200

typedef struct {
    Learner learner;
    Service service;
    int n_stages;
    float *parameters;
} Classifier;

static const Option options[] = {
    {"stages", OPTION_INT, offsetof(Classifier, n_stages), "3",
     "Ranks in a replica, and layers in the network", .min = 1, .max = MLP_MAX_HIDDEN_LAYERS + 1},
    {"training-steps", OPTION_INT, offsetof(Classifier, learner.n_steps), "60",
     "Steps for which rank 0 trains the network before the service starts", .min = 1},
    {"test-samples", OPTION_INT, offsetof(Classifier, learner.n_test_samples), "2000",
     "Test images that the requests go through in turn", .min = 1},
    {0},
};

/* Declares no compute: it stands in for loading a trained model. */
static void train_alone(const Learner *learner, float *parameters)
{
    int n_parameters = learner->mlp.n_parameters;
    float *gradient = allocate(n_parameters + 1, sizeof(float));
    float *moments = allocate((size_t)OPTIMIZER_MOMENTS * n_parameters, sizeof(float));
    mlp_initialise(&learner->mlp, learner->device.seed, parameters);
    for (int step = 1; step <= learner->n_steps; step++) {
        vector_zero(n_parameters + 1, gradient);
        mlp_add_gradient(&learner->mlp, parameters, learner_records(learner, step), learner->batch,
                         1.0f / (float)learner->batch, gradient);
        optimizer_update(&learner->optimizer, step, learner->n_steps, n_parameters, gradient, moments,
                         parameters);
    }
    free(gradient);
    free(moments);
}

static bool prepare_model(const Job *job, Classifier *classifier)
{
    Learner *learner = &classifier->learner;
    Job alone = job_alone(job);
    learner->n_hidden_layers = classifier->n_stages - 1;
    learner_settle_batch(job, learner, 1);
    if (!job_root_succeeded(job,
                            job->rank == 0 && learner_load(&alone, learner, (Range){0, learner->batch}, 1)))
        return false;
    MPI_Bcast(&learner->mlp, sizeof learner->mlp, MPI_BYTE, 0, job->comm);
    classifier->parameters = allocate(learner->mlp.n_parameters, sizeof(float));
    if (job->rank == 0)
        train_alone(learner, classifier->parameters);
    MPI_Bcast(classifier->parameters, learner->mlp.n_parameters, MPI_FLOAT, 0, job->comm);
    return true;
}

static void write_image(const void *context, int id, void *payload)
{
    const Samples *test = context;
    memcpy(payload, samples_record(test, id % test->count), test->n_pixels);
}

static bool is_right_label(const void *context, int id, int label)
{
    const Samples *test = context;
    return samples_record(test, id % test->count)[test->n_pixels] == label;
}

/* A request as it moves along a replica. The first stage finds pixels in place of the values. */
typedef struct {
    int32_t id;
    float values[];
} Message;

static int message_bytes(int n_values)
{
    return (int)(sizeof(Message) + n_values * sizeof(float));
}

static void compute_layer(const Job *job, const Classifier *classifier, int layer, const Message *in,
                          Message *out)
{
    const Mlp *mlp = &classifier->learner.mlp;
    float *inputs = layer == 0 ? allocate(mlp->widths[0], sizeof(float)) : NULL;
    if (inputs)
        mlp_inputs(mlp, (const uint8_t *)in->values, 1, inputs);
    mlp_layer_forward(mlp, classifier->parameters, layer, 1, inputs ? inputs : in->values, out->values);
    out->id = in->id;
    free(inputs);
    /* The stages of a real pipeline are cut to equal work. */
    device_compute(&classifier->learner.device, job->rank, in->id, 2.0 * mlp->n_parameters / mlp->n_layers);
}

/* A failed send loses its request, and the front end fails over. A failed receive stops the rest of the
 * replica. */
static void run_stage(const Job *job, const Classifier *classifier, int layer)
{
    const Mlp *mlp = &classifier->learner.mlp;
    int n_in = mlp->widths[layer], n_out = mlp->widths[layer + 1];
    bool is_last = layer + 1 == mlp->n_layers;
    Message *in = allocate(message_bytes(n_in), 1), *out = allocate(message_bytes(n_out), 1);
    while (MPI_Recv(in, message_bytes(n_in), MPI_BYTE, layer ? job->rank - 1 : 0, TAG_REQUEST, job->comm,
                    MPI_STATUS_IGNORE) == MPI_SUCCESS &&
           in->id != STOP_ID) {
        compute_layer(job, classifier, layer, in, out);
        if (is_last)
            service_reply(job, &(Answer){ANSWER_DONE, out->id, index_of_largest(n_out, out->values)}, 1);
        else
            MPI_Send(out, message_bytes(n_out), MPI_BYTE, job->rank + 1, TAG_REQUEST, job->comm);
    }
    out->id = STOP_ID;
    if (is_last)
        service_reply_stopped(job);
    else
        MPI_Send(out, message_bytes(0), MPI_BYTE, job->rank + 1, TAG_REQUEST, job->comm);
    free(in);
    free(out);
}

static bool take_part(const Job *job, Classifier *classifier)
{
    Service *service = &classifier->service;
    service->seed = classifier->learner.device.seed;
    service->answering_member = classifier->n_stages - 1;
    service->capacity = 2 * classifier->n_stages;
    service->payload_bytes = classifier->learner.mlp.widths[0];
    service->write_payload = write_image;
    service->is_correct = is_right_label;
    service->context = &classifier->learner.test;
    MPI_Comm_set_errhandler(job->comm, MPI_ERRORS_RETURN);
    if (service_replica_of(service, job->rank) >= 0)
        run_stage(job, classifier, service_member_of(service, job->rank));
    return job->rank != 0 || front_end_run(job, service);
}

static bool run(Job *job, char **arguments)
{
    Classifier classifier = {
        .learner.device.flops_per_s = 2e7,
        .service = {.deadline_s = 0.1, .failover_s = 0.03, .poll_s = 1e-4},
    };
    const OptionGroup groups[] = {
        {service_options, &classifier.service},
        {options, &classifier},
        {learner_model_options, &classifier.learner},
        {device_options, &classifier.learner.device},
        {0},
    };
    bool served = options_parse(job, arguments, groups) &&
                  service_place(job, &classifier.service, classifier.n_stages, REQUESTS_PER_REPLICA_PER_S) &&
                  prepare_model(job, &classifier) && take_part(job, &classifier);
    learner_free(&classifier.learner);
    free(classifier.parameters);
    return served;
}

int main(int argc, char **argv)
{
    return job_main("serve-classifier", argc, argv, run);
}
