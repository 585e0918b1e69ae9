#pragma once

#include "sim/report/page.h"

/* Outcome shares, curves with intervals, heat maps and a table, from a sweep's summary.csv. */
bool sweep_page_add(Page *page, const char *path, GError **error);
