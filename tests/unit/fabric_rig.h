/* A platform and its running fabric, for tests. Each test is its own process, so nothing here is freed. */
#pragma once

#include "sim/fabric/fabric.h"

typedef struct {
    Recorder recorder;
    GString *log; /* a line "TIME EVENT TARGET" for each event */
    int n_rows;
    PlatformConfig config;
    Platform *platform;
    Events *events;
    Fabric *fabric;
} Rig;

/* `settings` is "key=value key=value". */
Rig *rig_new(const char *settings, int n_ranks);

/* The message with which such a platform is refused. */
char *rig_refusal(const char *settings, int n_ranks);

Part rig_find(const Rig *rig, PartKind kind, const char *name);
void rig_impair(Rig *rig, Cause *cause, PartKind kind, const char *name, Impairment impairment);
void rig_mend(Rig *rig, Cause *cause);

/* The links from one node to another on a rail, with spaces between, and " lost" after them if packets are.
 */
char *rig_route(Rig *rig, int from, int to, int rail);
