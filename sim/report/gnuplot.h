#pragma once

#include <glib.h>

/* Runs a script that sets the svg terminal, and returns the <svg> element, which the caller frees. */
char *gnuplot_svg(const char *script, GError **error);
