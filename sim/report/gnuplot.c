#include "sim/report/gnuplot.h"

#include "sim/base/error.h"

#include <gio/gio.h>
#include <string.h>

char *gnuplot_svg(const char *script, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GSubprocess) gnuplot = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE,
        &failure, "gnuplot", "--default-settings", NULL);
    g_autofree char *picture = NULL;
    g_autofree char *complaints = NULL;
    if (gnuplot && g_subprocess_communicate_utf8(gnuplot, script, NULL, &picture, &complaints, &failure) &&
        g_subprocess_get_successful(gnuplot) && strstr(picture, "<svg"))
        return g_strdup(strstr(picture, "<svg"));
    error_simulator(error, "gnuplot drew no figure: %s", failure ? failure->message : g_strstrip(complaints));
    return NULL;
}
