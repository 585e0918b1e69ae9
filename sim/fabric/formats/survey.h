/* Devices and cables as a file lists them, in any order, and the topology that they make. */
#pragma once

#include "sim/fabric/formats/text_file.h"
#include "sim/fabric/topology/topology.h"

typedef enum { DEVICE_SWITCH, DEVICE_ADAPTER, DEVICE_ROUTER } DeviceKind;

typedef struct Device Device;

/* A cable as seen from one port. */
typedef struct {
    Device *peer; /* NULL if the port is empty */
    int peer_number;
    int lanes; /* 0 if the file does not say */
    Generation generation;
    uint64_t guid;
    int lid;
    int line;
    int vertex; /* of an adapter's port, once built */
} Plug;

struct Device {
    DeviceKind kind;
    char *id;
    char *description; /* for an adapter, "HOST DEVICE"; NULL until a line gives it */
    uint64_t guid;
    int line;      /* of its own record, or -1 */
    GArray *plugs; /* by port number */
    int vertex;    /* of a switch, once built */
};

typedef struct {
    const TextFile *file;
    GPtrArray *devices;
    GHashTable *by_id;
} Survey;

Survey *survey_new(const TextFile *file);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Makes the device when it is first asked for. */
Device *survey_device(Survey *survey, const char *id);

/* Holds until a higher port of the device is asked for. */
Plug *device_plug(Device *device, int number);

/* Checks that both ends of each cable agree. Links of no stated rate are 4X at `usual`. Routers and the
 * switches' own SHARP adapters are left out. */
Topology *survey_build(Survey *survey, Generation usual, GError **error);
