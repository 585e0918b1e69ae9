/* A fault's keys as text. */
#pragma once

#include "fault-models/fault.h"

/* NULL if neither every fault nor this kind has the key. */
const Param *fault_spec_find_key(const FaultSpec *spec, const char *key);

/* `key` must exist. Errors name it. */
bool fault_spec_set(FaultSpec *spec, const char *key, const char *value, GError **error);

/* Reads what fault_spec_keys writes. */
FaultSpec *fault_spec_parse(const char *keys, GError **error);

/* The caller frees it. */
char *fault_target_name(const PartNames *names, Part part);

/* Appends " key=value", in quotes if need be. */
void fault_keys_append(GString *keys, const char *key, const char *value);

/* "KIND key=value ...", as --fault takes it, for the one fault that strikes `target`. The caller frees it. */
char *fault_spec_keys(const FaultSpec *spec, PartKind kind, const char *target_name);
