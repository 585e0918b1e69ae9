#include "sim/base/paths.h"

#include "sim/base/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

#include <string.h>

/* The nearest folder above the running program that holds lib/faultline. */
static char *installation_root(void)
{
    char *folder = g_file_read_link("/proc/self/exe", NULL);
    for (;;) {
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
        g_autofree char *library = g_build_filename(folder, "lib", "faultline", NULL);
        if (g_file_test(library, G_FILE_TEST_IS_DIR) || strcmp(folder, below) == 0)
            return folder;
    }
}

char *paths_installed(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *relative = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *root = installation_root();
    return g_build_filename(root, relative, NULL);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv paths_list(const char *folder, const char *suffix)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(suffix)));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

bool paths_remove_tree(const char *path, GError **error)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 || errno == ENOENT ||
           error_bad_input(error, "cannot remove %s: %s", path, g_strerror(errno));
}
