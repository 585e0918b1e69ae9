/* A vulnerability profile's table, from its profile.csv. */
#pragma once

#include "sim/report/page.h"

bool profile_page_add(Page *page, const char *path, GError **error);
bool profile_print(const char *path, GError **error);
