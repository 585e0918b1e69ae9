#include "sim/fabric/config.h"

#define FIELD(name) offsetof(PlatformConfig, name)

static const char *const rails_names[] = {"optimised", "shared", NULL};
static const char *const routing_names[] = {"ftree", "minhop", "updn", "adaptive", "dmodk", NULL};
static const char *const placement_names[] = {"block", "cyclic", "random", NULL};

const Param platform_params[] = {
    {"file", PARAM_PATH, FIELD(file),
     .help = "A fabric to import: ibnetdiscover output, a Slurm topology or SimGrid FAT_TREE XML"},
    {"tables", PARAM_PATH, FIELD(tables),
     .help = "Forwarding tables for the imported fabric, from ibroute or OpenSM"},
    {"tree", PARAM_TEXT, FIELD(tree),
     .help =
         "LEVELS;CHILDREN;PARENTS;CABLES, as in SimGrid; by default a non-blocking tree that fits the job"},
    {"oversubscription", PARAM_REAL, FIELD(oversubscription), "1", .min = 1,
     .help = "Adapters for each uplink of a leaf, in the default tree or a Slurm topology"},
    {"rate", PARAM_CHOICE, FIELD(rate), "HDR", .choices = generation_names,
     .help = "The speed of the 4X links, where no file gives it"},
    {"link_bandwidth", PARAM_RATE, FIELD(link_bytes_per_s), .min = 1,
     .help = "Data rate of every link in each direction, in place of the nominal one"},
    {"link_latency", PARAM_TIME, FIELD(link_latency_s), "130ns",
     .help = "Delay of a link and the switch after it"},
    {"link_rates", PARAM_MAP, FIELD(link_rates),
     .help = "Links that differ, each with a width, a speed or a data rate: 1x, 4xEDR, 50Gb/s"},
    {"hcas_per_node", PARAM_INT, FIELD(hcas_per_node), .min = 1, .max = 64,
     .help = "Adapters that a node uses; by default 1, or all that an imported node has"},
    {"rails", PARAM_CHOICE, FIELD(rails), "optimised", .choices = rails_names,
     .help = "Whether each adapter of a node has its own leaf, or all share one"},
    {"routing", PARAM_CHOICE, FIELD(routing), .choices = routing_names,
     .help = "How routes are chosen; by default ftree, or SimGrid's own dmodk for a SimGrid file"},

    {"ranks_per_node", PARAM_INT, FIELD(ranks_per_node), "1", .min = 1, .max = 4096,
     .help = "Ranks on each node, which take its adapters in turn"},
    {"intra_node_bandwidth", PARAM_RATE, FIELD(intra_node_bytes_per_s), "12GB/s", .min = 1,
     .help = "Of each rank, in each direction, over shared memory or NVLink"},
    {"intra_node_latency", PARAM_TIME, FIELD(intra_node_latency_s), "100ns",
     .help = "Between the ranks of a node"},
    {"node_speed", PARAM_REAL, FIELD(node_speed), "1", .min = 1e-6, .help = "Divides measured compute"},
    {"node_speeds", PARAM_MAP, FIELD(node_speeds),
     .help = "Groups of nodes, such as node[0-3], each with its own speed"},
    {"placement", PARAM_CHOICE, FIELD(placement), "block", .choices = placement_names,
     .help = "Ranks fill the nodes in order, are dealt out to them, or fill nodes drawn by chance"},
    {"nodes", PARAM_TEXT, FIELD(nodes),
     .help = "The nodes that the job may use, such as node[8-15]; by default all"},
    {"hostfile", PARAM_PATH, FIELD(hostfile),
     .help = "The job's nodes, one a line, with slots=N or :N for their ranks"},
    {"spare_nodes", PARAM_INT, FIELD(spare_nodes), "0", .max = 1 << 20,
     .help = "Idle nodes that the platform must have beyond the job's"},

    {"link_training", PARAM_TIME, FIELD(link_training_s), "100ms",
     .help = "From the end of an outage until the link is up and waits for the subnet manager"},
    {"reroute_time", PARAM_TIME, FIELD(reroute_s),
     .help = "Length of a sweep that reroutes; by default 100ms and 0.4ms for each switch"},
    {"sm_traps", PARAM_FLAG, FIELD(sm_traps), "true",
     .help = "Whether a change of a link starts a sweep at once"},
    {"sm_sweep", PARAM_TIME, FIELD(sm_sweep_s), "10s", .min = 1e-3,
     .help = "Interval of the sweeps that find changes when there are no traps"},
    {"sm_standby", PARAM_FLAG, FIELD(sm_standby), "true",
     .help = "Whether a second subnet manager stands by"},
    {"sm_failover", PARAM_TIME, FIELD(sm_failover_s), "55s", .help = "Until the standby takes over"},
    {"shield", PARAM_FLAG, FIELD(shield), "false",
     .help = "Whether switches route around a dead link themselves, as with SHIELD"},
    {"shield_time", PARAM_TIME, FIELD(shield_s), "1ms", .help = "How long they take"},
    {"port_interval", PARAM_TIME, FIELD(port_interval_s), .min = 1e-6,
     .help = "Writes every changed port to ports.csv this often; by default the file's size is bounded"},
    {0},
};
