#include "sim/mpi/process/loader.h"

#include "sim/mpi/process/files.h"
#include "sim/mpi/process/state.h"
#include "sim/program/elf_file.h"
#include "sim/program/libraries.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A copy's path replaces the library's name in place, so it is as short as "liba.so". */
#define COPY_FOLDER ".l"
enum { N_DIGITS = 4, COPY_PATH_SIZE = sizeof COPY_FOLDER "/" + N_DIGITS };

typedef struct {
    const char *name;
    ElfFile *elf;
    char copy[COPY_PATH_SIZE];
} Library;

static ElfFile *program;
static GArray *libraries;

bool loader_is_private(const Image *image)
{
    return image && strstr(image->l_name, COPY_FOLDER "/") == image->l_name;
}

static void find_libraries(void)
{
    const ProcessSetup *setup = process_settings();
    program = elf_open(setup->program);
    libraries = g_array_new(false, false, sizeof(Library));
    GHashTable *paths = program_libraries(setup->program, setup->user_directory, NULL);
    g_autoptr(GList) names = paths ? g_hash_table_get_keys(paths) : NULL;
    for (const GList *name = names; name; name = name->next) {
        const char *path = g_hash_table_lookup(paths, name->data);
        if (library_is_own(path) && strlen(name->data) + 1 >= COPY_PATH_SIZE)
            g_array_append_vals(libraries, &(Library){name->data, elf_open(path)}, 1);
        else if (!library_is_runtime(path))
            REAL(dlopen)(path, RTLD_LAZY);
    }
}

static void name_copy(Library *library)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-";
    static unsigned n_copies;
    char *digit = stpcpy(library->copy, COPY_FOLDER "/");
    for (int i = 0; i < N_DIGITS; i++)
        digit[i] = digits[(n_copies >> (6 * i)) % 64];
    digit[N_DIGITS] = '\0';
    n_copies++;
}

/* Writes the file to `path`, asking for the present copies of the libraries. */
static void write_renamed(const ElfFile *elf, const char *path)
{
    const char *original = g_mapped_file_get_contents(elf->file);
    size_t size = g_mapped_file_get_length(elf->file);
    g_autofree char *bytes = g_memdup2(original, size);
    for (guint i = 0; i < libraries->len; i++) {
        const Library *library = &g_array_index(libraries, Library, i);
        const char *name = elf_needs(elf, library->name);
        if (name)
            memcpy(bytes + (name - original), library->copy, sizeof library->copy);
    }
    /* Should this fail, the dlopen that follows says so. */
    g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0700, NULL);
}

static void *load_program(const char *path, int flags)
{
    if (!libraries)
        find_libraries();
    if (libraries->len == 0)
        return REAL(dlopen)(path, flags);
    mkdir(COPY_FOLDER, 0700);
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < libraries->len; i++) {
        name_copy(&g_array_index(libraries, Library, i));
        g_ptr_array_add(copies, g_strdup(g_array_index(libraries, Library, i).copy));
    }
    for (guint i = 0; i < libraries->len; i++)
        write_renamed(g_array_index(libraries, Library, i).elf, copies->pdata[i]);
    write_renamed(program, path);
    faultline_rank_loading();
    void *handle = REAL(dlopen)(path, flags);
    G_GNUC_UNUSED ENTERED Process *process = process_enter(NULL);
    for (guint i = 0; i < copies->len; i++)
        unlink(copies->pdata[i]);
    rmdir(COPY_FOLDER);
    return handle;
}

/* A library that a rank opens as it runs would be shared by all. */
static void *load_for_rank(Process *process, const char *path, int flags)
{
    g_autofree char *real =
        strchr(path, '/') ? files_locate(process, AT_FDCWD, path, ACCESS_READ) : g_strdup(path);
    void *handle = REAL(dlopen)(real, flags);
    const Image *image = NULL;
    if (handle && dlinfo(handle, RTLD_DI_LINKMAP, &image) == 0 && library_is_own(image->l_name) &&
        !program_is_stateless(image->l_name))
        rank_refuse(process->rank,
                    g_strdup_printf("dlopen of %s, whose variables all ranks would share,", path));
    return handle;
}

EXPORTED void *dlopen(const char *path, int flags)
{
    if (path && (flags & RTLD_DEEPBIND) && process_settings() && image_is_simgrid(CALL_SITE))
        return load_program(path, flags);
    ENTERED Process *process = path ? process_enter(CALL_SITE) : NULL;
    return process ? load_for_rank(process, path, flags) : REAL(dlopen)(path, flags);
}
