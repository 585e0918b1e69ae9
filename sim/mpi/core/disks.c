#include "sim/mpi/core/disks.h"

#include "sim/base/paths.h"
#include "sim/mpi/core/world.h"
#include "sim/recovery/storage.h"

#include <math.h>
#include <string.h>

#define MEMORY_MOUNT "/dev/shm"
#define MEMORY_FOLDER ".memory" /* in the working directory, with a folder for each node */

/* Adds up the time during which at least one transfer is under way. */
typedef struct {
    const char *figure;
    int n_open;
    double counted_s, unrecorded_s;
} Meter;

typedef struct {
    StorageTransfer transfer;
    Rank *rank;
    Meter *meter;
    bool is_done;
} Access;

static Storage *storages[DISK_COUNT];
static Meter reading = {"read_s"}, writing = {"checkpoint_s"};

static void meter_count(Meter *meter, int change)
{
    if (meter->n_open)
        meter->unrecorded_s += world_now_s() - meter->counted_s;
    meter->counted_s = world_now_s();
    meter->n_open += change;
}

static void meter_record(Meter *meter)
{
    meter_count(meter, 0);
    if (meter->unrecorded_s > 0)
        record(world.recorder, (Record){RECORD_FIGURE, .time_s = world_now_s(),
                                        .values = {meter->unrecorded_s}, .name = meter->figure});
    meter->unrecorded_s = 0;
}

void disks_record_figures(void)
{
    meter_record(&writing);
    meter_record(&reading);
}

static Storage *storage_of(Disk disk)
{
    if (!storages[disk]) {
        const RecoveryConfig *config = world.recovery;
        int n_nodes = platform_count(world.platform, PART_NODE);
        storages[DISK_SHARED] =
            storage_new(world.events, n_nodes, config->storage_bytes_per_s, config->node_storage_bytes_per_s);
        storages[DISK_MEMORY] = storage_new(world.events, n_nodes, INFINITY, config->memory_disk_bytes_per_s);
    }
    return storages[disk];
}

static void end_access(StorageTransfer *transfer)
{
    Access *access = OWNER_OF(transfer, Access, transfer);
    access->is_done = true;
    meter_count(access->meter, -1);
    rank_signal(access->rank);
}

void disks_transfer(Rank *rank, Disk disk, double size_bytes, bool writes)
{
    /* A rank cannot wait while its constructors run. */
    if (size_bytes <= 0 || rank->life == RANK_LOADING)
        return;
    rank_settle(rank);
    Access access = {{end_access, rank->node, size_bytes}, rank, writes ? &writing : &reading};
    meter_count(access.meter, 1);
    storage_start(storage_of(disk), &access.transfer);
    while (!access.is_done)
        rank_block(rank, 1, (Awaited){0});
}

static char *memory_folder(int node)
{
    g_autofree char *relative = g_strdup_printf(MEMORY_FOLDER "/%d", node);
    return g_canonicalize_filename(relative, NULL);
}

bool disks_is_memory_path(const char *path)
{
    g_autofree char *plain = *path == '/' ? g_canonicalize_filename(path, NULL) : NULL;
    return plain && (g_str_equal(plain, MEMORY_MOUNT) || g_str_has_prefix(plain, MEMORY_MOUNT "/"));
}

char *disks_memory_path(const Rank *rank, const char *path)
{
    if (!disks_is_memory_path(path))
        return NULL;
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = memory_folder(rank->node);
    g_mkdir_with_parents(folder, 0777);
    return g_strconcat(folder, plain + strlen(MEMORY_MOUNT), NULL);
}

void disks_wipe_memory(int node)
{
    g_autofree char *folder = memory_folder(node);
    paths_remove_tree(folder, NULL);
}
