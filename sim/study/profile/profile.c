#include "sim/study/profile/profile.h"

#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/fabric/topology/topology.h"
#include "sim/job/summary.h"
#include "sim/study/profile/battery.h"
#include "sim/study/profile/table.h"
#include "sim/study/sweep.h"

#include <math.h>
#include <string.h>

typedef struct {
    const ScenarioRequest *request;
    Batch *batch;
    GArray *rows;
    char *targets[AIM_COUNT]; /* as in a YAML map; NULL if there is no such part */
    double third_s;           /* of the healthy run */
} Profile;

static char *target_new(const char *key, const Platform *platform, Part part)
{
    g_autofree char *name = platform_name(platform, part);
    g_autoptr(GString) text = g_string_new(name);
    g_string_replace(text, "'", "''", 0);
    return g_strdup_printf("%s: '%s'", key, text->str);
}

typedef struct {
    const Platform *platform;
    double most_words;
    Part link;
} Busiest;

static bool take_port(char **fields, int n_fields, int line G_GNUC_UNUSED, void *data,
                      GError **error G_GNUC_UNUSED)
{
    enum { LINK = 4, XMIT_DATA = 6 };
    Busiest *busiest = data;
    double words;
    Part link;
    if (n_fields > XMIT_DATA && number_parse(fields[XMIT_DATA], &words) && words > busiest->most_words &&
        platform_find(busiest->platform, PART_LINK, fields[LINK], &link, NULL) &&
        platform_topology(busiest->platform)->links[link.index].ends[0].vertex >= 0)
        *busiest = (Busiest){busiest->platform, words, link};
    return true;
}

static bool choose_targets(Profile *profile, const Scenario *scenario, int rank, GError **error)
{
    g_autoptr(Platform) platform = platform_new(&scenario->platform, scenario->ranks, scenario->seed, error);
    g_autofree char *path = g_build_filename(batch_folder(profile->batch, 0), "ports.csv", NULL);
    Busiest busiest = {platform};
    if (!platform ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !csv_read_rows(path, take_port, &busiest, error)))
        return false;
    profile->targets[AIM_UPLINK] = busiest.most_words > 0 ? target_new("link", platform, busiest.link) : NULL;
    profile->targets[AIM_NODE] =
        target_new("node", platform, (Part){PART_NODE, platform_node_of_rank(platform, rank)});
    profile->targets[AIM_RANK] = g_strdup_printf("rank: %d", rank);
    return true;
}

static bool add_row(Profile *profile, const Scenario *scenario, const char *fault, const char *severity,
                    GError **error)
{
    int number = scenario ? batch_add(profile->batch, scenario, error) : -1;
    if (number >= 0)
        g_array_append_vals(profile->rows,
                            &(RunRow){g_strdupv((char *[]){(char *)fault, (char *)severity, NULL}), number},
                            1);
    return number >= 0;
}

static bool add_ordeal(Profile *profile, const Ordeal *ordeal, const char *value, GError **error)
{
    g_autofree char *third = quantity_format(QUANTITY_TIME, profile->third_s);
    g_autofree char *severity = ordeal->key ? g_strjoin("=", ordeal->key, value, NULL) : g_strdup("");
    bool is_setting = ordeal->key && strchr(ordeal->key, '.');
    g_autoptr(GString) faults = g_string_new(NULL);
    g_string_printf(faults, "faults=[{kind: %s, %s, at: %s", ordeal->kind, profile->targets[ordeal->aim],
                    third);
    if (ordeal->is_windowed)
        g_string_append_printf(faults, ", for: %s", third);
    if (ordeal->key && !is_setting)
        g_string_append_printf(faults, ", %s: %s", ordeal->key, value);
    if (ordeal->more_keys)
        g_string_append_printf(faults, ", %s", ordeal->more_keys);
    g_string_append(faults, "}]");
    g_autoptr(Scenario) scenario = scenario_new_with(
        profile->request, NULL, (const char *[]){faults->str, is_setting ? severity : NULL, NULL}, error);
    if (!scenario)
        g_prefix_error(error, "%s: ", ordeal->name);
    return add_row(profile, scenario, ordeal->name, severity, error);
}

static bool add_battery(Profile *profile, const Scenario *healthy, GError **error)
{
    for (const Ordeal *ordeal = battery; ordeal->name; ordeal++) {
        if (!profile->targets[ordeal->aim] ||
            (ordeal->needs_payload && healthy->runtime.payload != PAYLOAD_REAL))
            continue;
        for (const char *const *value = ordeal->values; *value; value++)
            if (!add_ordeal(profile, ordeal, *value, error))
                return false;
    }
    return true;
}

static bool run_healthy(Profile *profile, const Scenario *healthy, GError **error)
{
    if (!add_row(profile, healthy, "none", "", error) || !batch_run(profile->batch, error))
        return false;
    const json_t *summary = batch_summary(profile->batch, 0);
    profile->third_s =
        g_ascii_strtod(number_format_digits(summary_figure(summary, "time_s") / 3, 3).text, NULL);
    if (!summary_is_finished(summary))
        return error_bad_input(error, "the job does not end even without faults (%s): %s",
                               summary_string(summary, "ending"), summary_string(summary, "reason"));
    return profile->third_s > 0 ||
           error_bad_input(error, "the job takes no simulated time, so no fault can strike it");
}

bool profile_run(const ScenarioRequest *request, const ProfileOptions *options, Batch *batch,
                 const char *folder, GError **error)
{
    g_autoptr(Scenario) healthy =
        scenario_new_with(request, NULL, (const char *[]){"faults=[]", NULL}, error);
    if (!healthy)
        return false;
    if (options->rank < -1 || options->rank >= healthy->ranks)
        return error_bad_input(error, "--rank: the job's ranks are 0 to %d", healthy->ranks - 1);
    g_autoptr(GArray) rows = run_rows_new();
    Profile profile = {request, batch, rows};
    bool has_run =
        run_healthy(&profile, healthy, error) &&
        choose_targets(&profile, healthy, options->rank < 0 ? healthy->ranks / 2 : options->rank, error) &&
        add_battery(&profile, healthy, error) && batch_run(batch, error);
    for (int aim = 0; aim < AIM_COUNT; aim++)
        g_free(profile.targets[aim]);
    return has_run && profile_table_write(folder, batch, rows,
                                          isnan(options->horizon_s) ? sweep_default_horizon_s(batch)
                                                                    : options->horizon_s,
                                          error);
}
