/* Published failure rates, as Poisson processes on every node or rank. docs/faults.md says which figures are
 * published and which are assumed. */
#include "fault-models/keys.h"

#define MINUTE_S 60.0
#define HOUR_S 3600.0
#define DAY_S 86400.0

/* The Llama 3 Herd of Models, Table 5: 419 interruptions of 16,384 GPUs in 54 days. */
#define LLAMA_GPU_S (16384 * 54 * DAY_S)
#define LLAMA_NODE_S (LLAMA_GPU_S / 8)

typedef enum { LLAMA3, META_RSC1, META_RSC2, FALCON } PresetName;

static const char *const preset_names[] = {"llama3", "meta-rsc1", "meta-rsc2", "falcon", NULL};

static const struct {
    PresetName preset;
    double mtbf_each_s;
    const char *keys;
} processes[] = {
    {LLAMA3, LLAMA_NODE_S / 317, "node-crash node=random"},
    {LLAMA3, LLAMA_GPU_S / (54 + 6), "rank-crash rank=random"},
    {LLAMA3, LLAMA_NODE_S / 35, "link-down node=random for=60s"},
    {LLAMA3, LLAMA_GPU_S / 7, "rank-freeze rank=random"},
    /* Kokolis et al., arXiv 2410.21680: failures in a thousand node-days. */
    {META_RSC1, 1000 * DAY_S / 6.50, "node-crash node=random"},
    {META_RSC2, 1000 * DAY_S / 2.34, "node-crash node=random"},
    /* arXiv 2410.12588: 6 of 392 one-node jobs computed slowly, and 42 of 107 four-node jobs met congestion.
     */
    {FALCON, 392 * 80 * MINUTE_S / 6, "straggler node=random slowdown=1.25 for=600s repair=exponential"},
    {FALCON, 107 * 4 * 5 * HOUR_S / 42, "link-degrade node=random share=0.25 for=1440s repair=exponential"},
};

typedef struct {
    int name;
    double scale;
} Preset;

static const Param params[] = {
    {"name", PARAM_CHOICE, offsetof(Preset, name), .required = true, .choices = preset_names,
     .help = "Whose rates"},
    {"scale", PARAM_REAL, offsetof(Preset, scale), "1", .min = 1e-9, .max = 1e12,
     .help = "Multiplies every rate"},
    {0},
};

static bool expand(const FaultSpec *spec, const PartNames *names G_GNUC_UNUSED, gsl_rng *random G_GNUC_UNUSED,
                   GPtrArray *out, GError **error)
{
    const Preset *preset = spec->config;
    for (size_t i = 0; i < G_N_ELEMENTS(processes); i++) {
        if ((int)processes[i].preset != preset->name)
            continue;
        FaultSpec *member = fault_spec_parse(processes[i].keys, error);
        if (!member)
            return false;
        g_ptr_array_add(out, member);
        member->at_s = spec->at_s;
        member->synthesis.until_s = spec->synthesis.until_s;
        member->synthesis.mtbf_each_s = processes[i].mtbf_each_s / preset->scale;
    }
    return true;
}

const FaultModel fault_preset = {
    .name = "preset",
    .help = "Faults arrive at published rates",
    .targets = TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(Preset),
    .expand = expand,
};
