/* What a run's figures say beside those of its healthy twin. */
#pragma once

#include "sim/scenario/scenario.h"

#include <jansson.h>

/* Every verdict, NULL-terminated. */
extern const char *const verdict_names[];

/* Adds the verdict, the twin's figures, slowdown and goodput. `twin_folder` is NULL if there is no twin. */
bool verdict_add(json_t *summary, const Scenario *scenario, const char *twin_folder, GError **error);
