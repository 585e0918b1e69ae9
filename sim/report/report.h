/* One offline HTML page on a run, or on several laid over one another. */
#pragma once

#include <glib.h>

/* `folders` is NULL-terminated; the faults marked are the first's. The caller frees the page. */
char *report_html(const char *const *folders, GError **error);
