/* The page on a run, on several laid over one another, on a sweep or on a profile. */
#pragma once

#include "sim/report/page.h"

/* `folders` is NULL-terminated; the faults marked are the first's. The fabric is shown at `at_s`, or at a
 * time of its own choice if that is NAN. */
Page *report_page(const char *const *folders, double at_s, GError **error);

/* Writes report.html in the folder of a run, a sweep or a profile. */
bool report_write(const char *folder, GError **error);
