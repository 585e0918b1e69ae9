#include "sim/engine/closing_records.h"

#include "sim/mpi/core/disks.h"
#include "sim/mpi/core/steps.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/algorithm_log.h"
#include "sim/mpi/messages/timings.h"

static void record_figure(const char *name, double value)
{
    record(world.recorder, (Record){RECORD_FIGURE, .time_s = world_now_s(), .values = {value}, .name = name});
}

static void append_seconds(GString *row, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(row, "\t%s", g_ascii_formatd(text, sizeof text, "%.9g", seconds));
}

static void record_ranks(void)
{
    record(world.recorder,
           (Record){RECORD_COLUMNS, .name = "ranks", .text = "rank\tnode\tcompute_s\twait_s\ttransfer_s"});
    double compute_s = 0;
    double communication_s = 0;
    g_autoptr(GString) row = g_string_new(NULL);
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++) {
        rank_account(rank);
        g_string_printf(row, "%d\t%s", rank->index, rank->host_name);
        append_seconds(row, rank->compute_s);
        append_seconds(row, rank->wait_s);
        append_seconds(row, rank->transfer_s);
        record(world.recorder,
               (Record){RECORD_ROW, .time_s = world_now_s(), .name = "ranks", .text = row->str});
        compute_s += rank->compute_s;
        communication_s += rank->wait_s + rank->transfer_s;
    }
    record_figure("compute_s", compute_s / world.n_ranks);
    record_figure("communication_s", communication_s / world.n_ranks);
}

void closing_records_write(const Profile *profile)
{
    steps_record_inferred();
    disks_record_figures();
    record_ranks();
    timings_conclude();
    algorithm_log_record();
    fabric_record_ports(world.fabric);
    if (world.leapt_messages > 0)
        record_figure("leapt_messages", world.leapt_messages);
    if (world.payload_skipped)
        record_figure("payload_skipped", 1);
    if (profile) {
        record_figure("bursts", (double)profile_bursts(profile));
        record_figure("unseen_bursts", (double)profile_unseen_bursts(profile));
    }
}
