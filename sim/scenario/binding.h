/* Copies between a document's map and the config structs that parameter tables describe. */
#pragma once

#include "sim/base/param.h"
#include "sim/scenario/document.h"

/* An array of these ends with {0}. */
typedef struct {
    const Param *params;
    void *config;
} Binding;

/* Sets a field for each key of `map`, which may be NULL. `other_keys` (NULL-terminated) are left to the
 * caller; any key beyond those is refused. `owner` names the map in errors. */
bool bindings_read(const Binding *bindings, const Doc *map, const char *owner, const char *const *other_keys,
                   GError **error);

/* Puts every value that is set into `map`. */
void bindings_write(const Binding *bindings, Doc *map);
