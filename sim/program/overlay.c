#include "sim/program/overlay.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the working directory: what stands for "..", and a marker for each of the user's files that is hidden.
 */
#define PARENT_FOLDER "__parent__"
#define HIDDEN_FOLDER ".removed"

static char *user_directory, *work_directory;
static GHashTable *hidden; /* keys */

Access overlay_access_of(int flags)
{
    if ((flags & O_ACCMODE) == O_RDONLY && !(flags & (O_CREAT | O_TRUNC)))
        return ACCESS_READ;
    return (flags & O_TRUNC) && !(flags & O_EXCL) ? ACCESS_REPLACE : ACCESS_MODIFY;
}

mode_t overlay_mode_among(int flags, va_list arguments)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
}

static void load_hidden(void)
{
    hidden = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GDir) markers = g_dir_open(HIDDEN_FOLDER, 0, NULL);
    for (const char *name; markers && (name = g_dir_read_name(markers));) {
        g_autofree char *marker = g_build_filename(HIDDEN_FOLDER, name, NULL);
        char *key = g_file_read_link(marker, NULL);
        if (key)
            g_hash_table_add(hidden, key);
    }
}

void overlay_setup(const char *user, const char *work)
{
    user_directory = g_canonicalize_filename(user, NULL);
    work_directory = g_strdup(work);
    load_hidden();
}

/* What follows `folder` in `path`; NULL if the path is not in that folder. */
static const char *inside(const char *path, const char *folder)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + strspn(path + length, "/");
}

/* Exchanges the components `from` at the start of a relative path for `to`. */
static char *with_leading(const char *path, const char *from, const char *to)
{
    GString *result = g_string_new(NULL);
    for (const char *rest; (rest = inside(path, from)); path = rest)
        g_string_append_printf(result, "%s/", to);
    g_string_append(result, path);
    return g_string_free(result, false);
}

static char *key_of_user_path(const char *path)
{
    GString *key = g_string_new(NULL);
    char *folder = g_strdup(user_directory);
    while (!inside(path, folder)) {
        g_string_append(key, "../");
        char *parent = g_path_get_dirname(folder);
        g_free(folder);
        folder = parent;
    }
    g_string_append(key, inside(path, folder));
    g_free(folder);
    if (g_str_has_suffix(key->str, "/"))
        g_string_truncate(key, key->len - 1);
    return g_string_free(key->len ? key : g_string_assign(key, "."), false);
}

char *overlay_key(const char *base, const char *path)
{
    /* Programs make absolute paths from getcwd. */
    const char *in_work = inside(path, work_directory);
    if (!*path || (*path == '/' && !in_work))
        return NULL;
    g_autofree char *relative = in_work ? with_leading(in_work, PARENT_FOLDER, "..")
                                        : g_build_filename(base ? base : ".", path, NULL);
    g_autofree char *absolute = g_canonicalize_filename(relative, user_directory);
    return key_of_user_path(absolute);
}

char *overlay_work_path(const char *key)
{
    /* A program that is executed directly works among the user's files. */
    if (g_str_equal(work_directory, user_directory))
        return g_canonicalize_filename(key, work_directory);
    g_autofree char *relative = with_leading(key, "..", PARENT_FOLDER);
    return g_canonicalize_filename(relative, work_directory);
}

static bool is_hidden(const char *key)
{
    g_autofree char *ancestor = g_strdup(key);
    while (!g_hash_table_contains(hidden, ancestor)) {
        char *slash = strrchr(ancestor, '/');
        if (!slash)
            return false;
        *slash = '\0';
    }
    return true;
}

/* NULL unless the user has something there that is not hidden. */
static char *user_path(const char *key)
{
    g_autofree char *path = g_build_filename(user_directory, key, NULL);
    struct stat status;
    return !is_hidden(key) && lstat(path, &status) == 0 ? g_steal_pointer(&path) : NULL;
}

static bool is_folder(const char *path)
{
    return path && g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void mirror_folder(const char *key)
{
    g_autofree char *theirs = user_path(key), *ours = overlay_work_path(key);
    if (is_folder(theirs))
        g_mkdir_with_parents(ours, 0777);
}

static bool copy_file(const char *from, const char *to, bool with_contents)
{
    struct stat status = {.st_mode = 0666};
    with_contents &= stat(from, &status) == 0 && S_ISREG(status.st_mode);
    int source = open(with_contents ? from : "/dev/null", O_RDONLY);
    if (source < 0)
        return false;
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL, (status.st_mode & 0777) | S_IWUSR);
    ssize_t sent = target < 0 ? -1 : with_contents;
    while (sent > 0)
        sent = sendfile(target, source, NULL, 1 << 30);
    int cause = errno;
    close(source);
    if (target >= 0)
        close(target);
    if (target >= 0 && sent < 0)
        unlink(to);
    errno = cause;
    return sent == 0;
}

char *overlay_locate(const char *key, Access access)
{
    g_autofree char *ours = overlay_work_path(key);
    struct stat status;
    if (lstat(ours, &status) == 0)
        return g_steal_pointer(&ours);
    g_autofree char *theirs = user_path(key);
    if (access == ACCESS_READ)
        return theirs ? g_steal_pointer(&theirs) : g_steal_pointer(&ours);
    g_autofree char *parent = g_path_get_dirname(key);
    mirror_folder(is_folder(theirs) ? key : parent);
    if (theirs && !is_folder(theirs) && !copy_file(theirs, ours, access == ACCESS_MODIFY))
        return NULL;
    return g_steal_pointer(&ours);
}

void overlay_hide(const char *key)
{
    g_autofree char *theirs = user_path(key);
    if (!theirs)
        return;
    g_hash_table_add(hidden, g_strdup(key));
    g_autofree char *folder = overlay_work_path(HIDDEN_FOLDER);
    g_autofree char *marker = g_strdup_printf("%s/%u", folder, g_hash_table_size(hidden));
    mkdir(folder, 0777);
    symlink(key, marker);
}

bool overlay_copy_tree(const char *key)
{
    g_autofree char *ours = overlay_locate(key, ACCESS_MODIFY), *theirs = user_path(key);
    if (!ours || !is_folder(theirs))
        return ours != NULL;
    g_autoptr(GPtrArray) names = overlay_list(key);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *child = overlay_key(key, names->pdata[i]);
        if (!overlay_copy_tree(child))
            return false;
    }
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *overlay_list(const char *key)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, PARENT_FOLDER);
    g_hash_table_add(seen, HIDDEN_FOLDER);
    g_autofree char *ours = overlay_work_path(key), *theirs = user_path(key);
    for (int side = 0; side < (theirs ? 2 : 1); side++) {
        g_autoptr(GDir) folder = g_dir_open(side == 0 ? ours : theirs, 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));) {
            g_autofree char *child =
                side == 1 && g_hash_table_size(hidden) > 0 ? overlay_key(key, name) : NULL;
            if (g_hash_table_contains(seen, name) || (child && is_hidden(child)))
                continue;
            g_ptr_array_add(names, g_strdup(name));
            g_hash_table_add(seen, names->pdata[names->len - 1]);
        }
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}
