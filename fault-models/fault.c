#include "fault-models/fault.h"

#include "fault-models/mpi/table.h"
#include "fault-models/network/table.h"
#include "fault-models/node/table.h"
#include "fault-models/synthesis/table.h"
#include "sim/base/error.h"

static const FaultModel *const *const families[] = {network_faults, node_faults, mpi_faults,
                                                    fault_collections};

static const char *const part_keys[PART_KIND_COUNT] = {[PART_LINK] = "link",
                                                       [PART_SWITCH] = "switch",
                                                       [PART_NODE] = "node",
                                                       [PART_HCA] = "hca",
                                                       [PART_RANK] = "rank"};

static const char *const arrivals[] = {"poisson", "weibull", "bursts", NULL};
static const char *const repairs[] = {"fixed", "exponential", "lognormal", NULL};
static const char *const groups[] = {"node", "switch", "rack", NULL};

#define FIELD(name) offsetof(FaultSpec, name)

const Param fault_spec_params[] = {
    {"at", PARAM_TIME, FIELD(at_s), "0s", .help = "When it starts, or starts to wait for its trigger"},
    {"for", PARAM_TIME, FIELD(for_s), .help = "How long it lasts; by default it stays"},
    {"link", PARAM_TEXT, FIELD(target_names[PART_LINK]), .help = "A link, named by its ends: leaf0:spine1"},
    {"switch", PARAM_TEXT, FIELD(target_names[PART_SWITCH]), .help = "A switch"},
    {"node", PARAM_TEXT, FIELD(target_names[PART_NODE]), .help = "A node"},
    {"hca", PARAM_TEXT, FIELD(target_names[PART_HCA]), .help = "An adapter"},
    {"rank", PARAM_TEXT, FIELD(target_names[PART_RANK]), .help = "A rank of MPI_COMM_WORLD"},

    {"step", PARAM_INT, FIELD(trigger.step),
     .help = "It waits until the job has printed this step or a later one"},
    {"call", PARAM_CHOICE, FIELD(trigger.call), .choices = call_names,
     .help = "It waits for a call of this kind; by default, for one that it can strike"},
    {"nth", PARAM_INT, FIELD(trigger.nth), .min = 1,
     .help = "Which matching call, counted over all attempts; by default 1"},
    {"every", PARAM_INT, FIELD(trigger.every), .min = 1,
     .help = "It strikes again after this many matching calls"},
    {"times", PARAM_INT, FIELD(trigger.times), .min = 1,
     .help = "How many calls it strikes; by default 1, or no limit with `for`, `every` or `call_share`"},
    {"call_share", PARAM_REAL, FIELD(trigger.call_share), .max = 1,
     .help = "The chance that it strikes each of those calls"},
    {"min_size", PARAM_BYTES, FIELD(trigger.min_size_bytes), .help = "Smaller calls do not match"},
    {"caller", PARAM_INT, FIELD(trigger.caller),
     .help = "The rank whose calls count; by default the target's ranks, or all for a part of the network"},
    {"external", PARAM_FLAG, FIELD(external),
     .help = "Made by hand in a live run, which only records it; a simulation ignores the flag"},
    {"stream", PARAM_INT, FIELD(stream), .help = "Its random stream; by default its place in the list"},

    {"arrival", PARAM_CHOICE, FIELD(synthesis.arrival), .choices = arrivals,
     .help = "The process by which it recurs; by default poisson"},
    {"mtbf", PARAM_TIME, FIELD(synthesis.mtbf_s), .min = 1e-9,
     .help = "The mean time between arrivals, over all its targets"},
    {"mtbf_each", PARAM_TIME, FIELD(synthesis.mtbf_each_s), .min = 1e-9,
     .help = "The mean time between arrivals at each target"},
    {"shape", PARAM_REAL, FIELD(synthesis.shape), .min = 0.1, .max = 100,
     .help = "Weibull's shape; below 1, arrivals cluster"},
    {"burst_length", PARAM_TIME, FIELD(synthesis.burst_length_s), .min = 1e-9,
     .help = "The mean length of a burst, in which alone it arrives"},
    {"burst_gap", PARAM_TIME, FIELD(synthesis.burst_gap_s), .min = 1e-9,
     .help = "The mean time of calm between bursts"},
    {"until", PARAM_TIME, FIELD(synthesis.until_s), .help = "Nothing arrives after this time"},
    {"limit", PARAM_INT, FIELD(synthesis.limit), .min = 1, .help = "The most arrivals"},
    {"repair", PARAM_CHOICE, FIELD(synthesis.repair), .choices = repairs,
     .help = "The distribution of its length, whose mean is `for`; by default fixed"},
    {"repair_sigma", PARAM_REAL, FIELD(synthesis.repair_sigma), .max = 10,
     .help = "The standard deviation of the logarithm of a lognormal length; by default 1"},
    {"pick", PARAM_INT, FIELD(synthesis.pick), .min = 1,
     .help = "How many targets are drawn; by default 1, but all that a pattern matches if it does not recur"},
    {"chance", PARAM_REAL, FIELD(synthesis.chance), .max = 1,
     .help = "The chance that each arrival takes place"},
    {"together", PARAM_CHOICE, FIELD(synthesis.together), .choices = groups,
     .help = "The target's neighbours in this group are struck with it"},
    {"together_chance", PARAM_REAL, FIELD(synthesis.together_chance), .max = 1,
     .help = "The chance for each neighbour; by default 1"},
    {"rack_nodes", PARAM_INT, FIELD(synthesis.rack_nodes), .min = 1,
     .help = "The consecutive nodes in a rack; by default 4"},
    {"id", PARAM_TEXT, FIELD(synthesis.id), .help = "A name for `after` to refer to"},
    {"after", PARAM_TEXT, FIELD(synthesis.after), .help = "It arrives whenever a fault with this id starts"},
    {"lag", PARAM_TIME, FIELD(synthesis.lag_s), .help = "How long after that fault; by default 0"},
    {0},
};

const FaultModel *const *fault_models(void)
{
    static GPtrArray *models;
    if (!models) {
        models = g_ptr_array_new();
        for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
            for (const FaultModel *const *model = families[i]; *model; model++)
                g_ptr_array_add(models, (void *)*model);
        g_ptr_array_add(models, NULL);
    }
    return (const FaultModel *const *)models->pdata;
}

FaultSpec *fault_spec_new(const char *kind, GError **error)
{
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    for (const FaultModel *const *model = fault_models(); *model; model++) {
        g_ptr_array_add(kinds, (void *)(*model)->name);
        if (!g_str_equal((*model)->name, kind))
            continue;
        FaultSpec *spec = g_new0(FaultSpec, 1);
        spec->model = *model;
        spec->config = g_malloc0((*model)->config_size);
        params_init(fault_spec_params, spec);
        params_init((*model)->params, spec->config);
        return spec;
    }
    g_ptr_array_add(kinds, NULL);
    error_unknown(error, "fault kind", kind, (const char *const *)kinds->pdata);
    return NULL;
}

void fault_spec_free(FaultSpec *spec)
{
    params_clear(spec->model->params, spec->config);
    params_clear(fault_spec_params, spec);
    g_free(spec->config);
    g_free(spec);
}

bool fault_key_is_given(const Param *param, const void *config)
{
    if (param->type == PARAM_FLAG && !param->fallback)
        return *((const bool *)config + param->offset);
    return param_is_set(param, config);
}

const char *fault_target_key(PartKind kind)
{
    return part_keys[kind];
}

PartKind fault_spec_target_kind(const FaultSpec *spec)
{
    for (PartKind kind = PART_LINK; kind < PART_KIND_COUNT; kind++)
        if (spec->target_names[kind])
            return kind;
    return PART_FABRIC;
}

bool faults_corrupt(const GPtrArray *specs)
{
    for (guint i = 0; i < specs->len; i++)
        if (((const FaultSpec *)specs->pdata[i])->model->harm != HARMS_TIME)
            return true;
    return false;
}

bool fault_miss(Fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(fault->missed);
    fault->missed = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return false;
}
