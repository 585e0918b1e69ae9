#include "sim/report/gnuplot.h"

#include "sim/base/error.h"

#include <gio/gio.h>
#include <string.h>

char *gnuplot_run(const char *script, const char *folder, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    /* Named as a file, the script stops at its first error. */
    g_autoptr(GSubprocess) gnuplot =
        g_subprocess_launcher_spawn(launcher, &failure, "gnuplot", "--default-settings", "/dev/stdin", NULL);
    g_autofree char *output = NULL;
    g_autofree char *complaints = NULL;
    if (gnuplot && g_subprocess_communicate_utf8(gnuplot, script, NULL, &output, &complaints, &failure) &&
        g_subprocess_get_successful(gnuplot))
        return g_steal_pointer(&output);
    error_simulator(error, "gnuplot failed: %s", failure ? failure->message : g_strstrip(complaints));
    return NULL;
}

char *gnuplot_svg(const char *script, GError **error)
{
    g_autofree char *output = gnuplot_run(script, NULL, error);
    const char *picture = output ? strstr(output, "<svg") : NULL;
    if (output && !picture)
        error_simulator(error, "gnuplot drew no figure");
    return g_strdup(picture);
}
