#pragma once

#include <glib.h>

/* Runs a script in `folder` (NULL: the current one), and returns its output, which the caller frees. */
char *gnuplot_run(const char *script, const char *folder, GError **error);

/* Runs a script that sets the svg terminal, and returns the <svg> element, which the caller frees. */
char *gnuplot_svg(const char *script, GError **error);
