#include "sim/job/folder.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define INDEX ".faultline"
#define DEFAULT_PARENT "results/runs"

struct Folder {
    char *path;
    int lock_fd;
};

static GStrv read_index(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, INDEX, NULL);
    g_autofree char *text = NULL;
    return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
}

char *folder_add(const char *folder, const char *name)
{
    g_auto(GStrv) ours = read_index(folder);
    g_autofree char *path = g_build_filename(folder, INDEX, NULL);
    FILE *index = g_strv_contains((const char *const *)ours, name) ? NULL : fopen(path, "ae");
    if (index) {
        fprintf(index, "%s\n", name);
        fclose(index);
    }
    return g_build_filename(folder, name, NULL);
}

bool folder_write(const char *folder, const char *name, const char *text, GError **error)
{
    return folder_write_bytes(folder, name, text, strlen(text), error);
}

bool folder_write_bytes(const char *folder, const char *name, const char *bytes, size_t length,
                        GError **error)
{
    /* GLib's own replacement would sync the disk, and leave a stranger in the folder if killed. */
    g_autofree char *path = folder_add(folder, name);
    g_autofree char *draft = g_build_filename(folder, INDEX "-draft", NULL);
    remove(draft);
    g_autoptr(GError) failure = NULL;
    if (!g_file_set_contents_full(draft, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0666, &failure))
        return error_simulator(error, "cannot write %s: %s", path, failure->message);
    return rename(draft, path) == 0 || error_simulator(error, "cannot write %s: %s", path, g_strerror(errno));
}

/* A subfolder with an index of its own is looked into; any other, such as work/, is ours as a whole. */
static bool check_all_ours(const char *folder, GError **error)
{
    g_auto(GStrv) ours = read_index(folder);
    g_auto(GStrv) names = paths_list(folder, "");
    for (char **name = names; *name; name++) {
        if (!g_str_has_prefix(*name, INDEX) && !g_strv_contains((const char *const *)ours, *name))
            return error_bad_input(
                error, "%s holds '%s', which Faultline did not write; choose another folder with --out",
                folder, *name);
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *index = g_build_filename(path, INDEX, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && g_file_test(index, G_FILE_TEST_EXISTS) &&
            !check_all_ours(path, error))
            return false;
    }
    return true;
}

bool folder_clear(const Folder *folder, GError **error)
{
    g_auto(GStrv) names = paths_list(folder->path, "");
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder->path, *name, NULL);
        if (strcmp(*name, INDEX) != 0 && !paths_remove_tree(path, error))
            return false;
    }
    return ftruncate(folder->lock_fd, 0) == 0 ||
           error_bad_input(error, "cannot write in %s: %s", folder->path, g_strerror(errno));
}

Folder *folder_resume(const char *path, GError **error)
{
    if (!check_all_ours(path, error))
        return NULL;
    g_autofree char *index = g_build_filename(path, INDEX, NULL);
    int lock_fd =
        g_mkdir_with_parents(path, 0777) == 0 ? open(index, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock_fd < 0) {
        error_bad_input(error, "cannot write in %s: %s; choose another folder with --out", path,
                        g_strerror(errno));
        return NULL;
    }
    if (flock(lock_fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock_fd);
        error_bad_input(error, "another run is writing in %s; choose another folder with --out", path);
        return NULL;
    }
    Folder *folder = g_new(Folder, 1);
    *folder = (Folder){g_strdup(path), lock_fd};
    return folder;
}

Folder *folder_claim(const char *path, GError **error)
{
    g_autoptr(Folder) folder = folder_resume(path, error);
    return folder && folder_clear(folder, error) ? g_steal_pointer(&folder) : NULL;
}

void folder_release(Folder *folder)
{
    close(folder->lock_fd);
    g_free(folder->path);
    g_free(folder);
}

char *folder_make_default(const char *label, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *stem = g_strdup_printf(DEFAULT_PARENT "/%s-%s", stamp, label);
    for (int copy = 1; g_mkdir_with_parents(DEFAULT_PARENT, 0777) == 0; copy++) {
        g_autofree char *path = copy == 1 ? g_strdup(stem) : g_strdup_printf("%s-%d", stem, copy);
        if (mkdir(path, 0777) == 0)
            return g_steal_pointer(&path);
        if (errno != EEXIST)
            break;
    }
    error_bad_input(error, "cannot write in " DEFAULT_PARENT ": %s; choose a folder with --out",
                    g_strerror(errno));
    return NULL;
}
