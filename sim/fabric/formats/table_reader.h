/* Real forwarding tables: the output of ibroute or dump_fts for every switch, or OpenSM's opensm-lfts.dump or
 * opensm.fdbs. */
#pragma once

#include "sim/fabric/routing/tables.h"

/* Fills empty tables. Switches are matched by GUID, and destinations by port GUID or else by LID. */
bool table_reader_fill(const char *path, Tables *tables, GError **error);
