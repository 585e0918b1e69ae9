/* Listing a folder, which holds the names from both sides of the overlay, in sorted order. */
#include "sim/mpi/process/files.h"
#include "sim/mpi/process/state.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    GPtrArray *names;
    guint next;
    struct dirent entry;
} Listing;

static GHashTable *listings; /* by DIR */

static void listing_free(void *listing)
{
    g_ptr_array_unref(((Listing *)listing)->names);
    g_free(listing);
}

static Listing *listing_of(DIR *folder)
{
    process_lock();
    Listing *listing = listings ? g_hash_table_lookup(listings, folder) : NULL;
    process_unlock();
    return listing;
}

static void list(DIR *folder)
{
    ENTERED Process *process = folder ? process_enter(NULL) : NULL;
    g_autofree char *key = process ? files_key(process, dirfd(folder), ".") : NULL;
    if (!key)
        return;
    Listing *listing = g_new0(Listing, 1);
    listing->names = overlay_list(key);
    g_ptr_array_insert(listing->names, 0, g_strdup(".."));
    g_ptr_array_insert(listing->names, 0, g_strdup("."));
    process_lock();
    if (!listings)
        listings = g_hash_table_new_full(NULL, NULL, NULL, listing_free);
    g_hash_table_insert(listings, folder, listing);
    process_unlock();
}

EXPORTED DIR *fdopendir(int fd)
{
    DIR *folder = REAL(fdopendir)(fd);
    list(folder);
    return folder;
}

EXPORTED DIR *opendir(const char *path)
{
    if (!process_current())
        return REAL(opendir)(path);
    int fd = open(path, O_RDONLY | O_DIRECTORY);
    return fd < 0 ? NULL : fdopendir(fd);
}

EXPORTED void rewinddir(DIR *folder)
{
    REAL(rewinddir)(folder);
    list(folder);
}

EXPORTED struct dirent *readdir(DIR *folder)
{
    Listing *listing = process_current() ? listing_of(folder) : NULL;
    if (!listing)
        return REAL(readdir)(folder);
    int cause = errno;
    while (listing->next < listing->names->len) {
        const char *name = listing->names->pdata[listing->next++];
        struct stat status;
        bool exists = fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) == 0;
        errno = cause;
        if (!exists)
            continue;
        listing->entry = (struct dirent){.d_ino = status.st_ino,
                                         .d_reclen = sizeof listing->entry,
                                         .d_type = (unsigned char)IFTODT(status.st_mode)};
        g_strlcpy(listing->entry.d_name, name, sizeof listing->entry.d_name);
        return &listing->entry;
    }
    return NULL;
}
ALSO_AS(readdir64, readdir);

EXPORTED int closedir(DIR *folder)
{
    if (process_current()) {
        process_lock();
        if (listings)
            g_hash_table_remove(listings, folder);
        process_unlock();
        files_forget(dirfd(folder));
    }
    return REAL(closedir)(folder);
}

EXPORTED int scandir(const char *path, struct dirent ***entries, int (*wanted)(const struct dirent *),
                     int (*compare)(const struct dirent **, const struct dirent **))
{
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    GPtrArray *found = g_ptr_array_new();
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!wanted || wanted(entry))
            g_ptr_array_add(found, g_memdup2(entry, entry->d_reclen));
    closedir(folder);
    if (compare)
        g_ptr_array_sort(found, (GCompareFunc)compare);
    int count = (int)found->len;
    *entries = (struct dirent **)g_ptr_array_free(found, false);
    return count;
}
ALSO_AS(scandir64, scandir);

EXPORTED int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    if (!(flags & GLOB_ALTDIRFUNC)) {
        found->gl_opendir = (void *(*)(const char *))opendir;
        found->gl_readdir = (struct dirent * (*)(void *)) readdir;
        found->gl_closedir = (void (*)(void *))(void (*)(void))closedir;
        found->gl_stat = stat;
        found->gl_lstat = lstat;
    }
    return REAL(glob)(pattern, flags | GLOB_ALTDIRFUNC, on_error, found);
}
ALSO_AS(glob64, glob);
