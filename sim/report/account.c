#include "sim/report/account.h"

#include "sim/base/csv.h"
#include "sim/base/units.h"
#include "sim/job/summary.h"

#include <math.h>
#include <string.h>

enum { MOST_METRICS = 12, PRINTED_EVENTS = 30, PRINTED_OUTPUT_LINES = 5, OUTPUT_TAIL_BYTES = 4096 };

static void line_clear(void *data)
{
    g_free(((AccountLine *)data)->label);
    g_free(((AccountLine *)data)->text);
}

static GArray *lines_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(AccountLine));
    g_array_set_clear_func(lines, line_clear);
    return lines;
}

/* Takes `text`. */
static void add_line(GArray *lines, double time_s, const char *label, char *text, bool is_fault)
{
    g_array_append_vals(lines, &(AccountLine){time_s, g_strdup(label), text, is_fault}, 1);
}

static const char *explain_finished(const char *verdict)
{
    static const char *const reasons[][2] = {
        {"diverged", " A final metric is not finite, though the healthy run's is."},
        {"wrong-result", " It received corrupted data, and its results differ from the healthy run's."},
        {"not-injected", " No fault touched it."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (strcmp(reasons[i][0], verdict) == 0)
            return reasons[i][1];
    return "";
}

static char *headline_of(const json_t *summary)
{
    g_autofree char *time = quantity_describe(QUANTITY_TIME, summary_figure(summary, "time_s"));
    const char *ending = summary_string(summary, "ending"), *reason = summary_string(summary, "reason");
    GString *text = g_string_new(NULL);
    if (summary_is_finished(summary))
        g_string_printf(text, "The job ended after %s", time);
    else if (strcmp(ending, "hung") == 0 || strcmp(ending, "crashed") == 0 || strcmp(ending, "aborted") == 0)
        g_string_printf(text, "The job %s at %s: %s", ending, time, reason);
    else
        g_string_printf(text, "The run was cut short at %s%s%s", time, *reason ? ": " : "", reason);
    double slowdown = summary_figure(summary, "slowdown");
    if (!isnan(slowdown)) {
        g_autofree char *healthy =
            quantity_describe(QUANTITY_TIME, summary_figure(summary, "baseline_time_s"));
        g_string_append_printf(text, ", %.2f times the healthy run's %s", slowdown, healthy);
    }
    g_string_append_printf(text, "%s%s", g_str_has_suffix(text->str, ".") ? "" : ".",
                           explain_finished(summary_string(summary, "verdict")));
    if (json_object_get(summary, "baseline_reason"))
        g_string_append_printf(text, " The healthy run did not end (%s): %s.",
                               summary_string(summary, "baseline_ending"),
                               summary_string(summary, "baseline_reason"));
    return g_string_free(text, FALSE);
}

static void add_faults(GArray *events, const CsvTable *faults)
{
    for (int row = 0; row < faults->n_rows; row++) {
        double start_s = csv_table_number(faults, row, "start_s"),
               end_s = csv_table_number(faults, row, "end_s");
        g_autofree char *length =
            !(end_s > start_s) ? NULL : quantity_describe(QUANTITY_TIME, end_s - start_s);
        add_line(events, start_s, "fault",
                 g_strdup_printf("%s on %s%s%s (hits: %s)", csv_table_text(faults, row, "kind"),
                                 csv_table_text(faults, row, "target"), length ? " for " : "",
                                 length ? length : "", csv_table_text(faults, row, "hits")),
                 true);
    }
}

static void add_recovery(GArray *events, const CsvTable *recovery)
{
    for (int row = 0; row < recovery->n_rows; row++) {
        const char *event = csv_table_text(recovery, row, "event"),
                   *target = csv_table_text(recovery, row, "target");
        /* The last retry of a series says how many there were. */
        if (strcmp(event, "retry") == 0 && row + 1 < recovery->n_rows &&
            strcmp(csv_table_text(recovery, row + 1, "event"), event) == 0)
            continue;
        bool names_target = *target && strcmp(target, "job") != 0 && !g_str_has_prefix(target, "rank");
        add_line(events, csv_table_number(recovery, row, "time_s"), event,
                 g_strconcat(names_target ? target : "", names_target ? ": " : "",
                             csv_table_text(recovery, row, "detail"), NULL),
                 false);
    }
}

static void add_symptom(GArray *events, const json_t *summary, const char *name, const char *label,
                        const char *what)
{
    g_autofree char *time_key = g_strconcat(name, "_s", NULL);
    g_autofree char *rank_key = g_strconcat(name, "_rank", NULL);
    g_autofree char *step_key = g_strconcat(name, "_step", NULL);
    double time_s = summary_figure(summary, time_key), step = summary_figure(summary, step_key);
    g_autofree char *when = isnan(step) ? g_strdup("") : g_strdup_printf(", in step %.0f", step);
    if (!isnan(time_s))
        add_line(events, time_s, label,
                 g_strdup_printf("rank %.0f got %s%s", summary_figure(summary, rank_key), what, when), false);
}

static int compare_times(const void *a, const void *b)
{
    double a_s = ((const AccountLine *)a)->time_s, b_s = ((const AccountLine *)b)->time_s;
    return (a_s > b_s) - (a_s < b_s);
}

static void shorten(GArray *events, guint most)
{
    if (events->len <= most)
        return;
    guint first = most / 2, count = events->len - most + 1;
    AccountLine gap = {g_array_index(events, AccountLine, first).time_s, g_strdup("..."),
                       g_strdup_printf("%u more in recovery.csv and faults.csv", count)};
    g_array_remove_range(events, first, count);
    g_array_insert_val(events, first, gap);
}

static void add_share(GArray *figures, const char *label, double share, const char *of_what)
{
    if (!isnan(share))
        add_line(figures, NAN, label, g_strdup_printf("%.3g%%%s", 100 * share, of_what), false);
}

static void add_time(GArray *figures, const char *label, double time_s)
{
    if (!isnan(time_s))
        add_line(figures, NAN, label, quantity_describe(QUANTITY_TIME, time_s), false);
}

static void add_metrics(GArray *figures, const json_t *summary)
{
    const char *name;
    json_t *value;
    int count = 0;
    json_object_foreach(json_object_get(summary, "metrics"), name, value)
    {
        const json_t *healthy = json_object_get(json_object_get(summary, "baseline_metrics"), name);
        GString *text = g_string_new(number_format(summary_metric_value(value)).text);
        if (healthy && json_equal(value, healthy))
            g_string_append(text, ", as in the healthy run");
        else if (healthy)
            g_string_append_printf(text, ", changed from %s in the healthy run",
                                   number_format(summary_metric_value(healthy)).text);
        add_line(figures, NAN, name, g_string_free(text, FALSE), false);
        if (++count == MOST_METRICS)
            break;
    }
}

static void add_figures(GArray *figures, const json_t *summary)
{
    double steps = summary_figure(summary, "steps"), lost = summary_figure(summary, "lost_steps");
    if (steps > 0)
        add_line(figures, NAN, "steps",
                 lost > 0 ? g_strdup_printf("%.0f, and %.0f lost", steps, lost)
                          : g_strdup_printf("%.0f", steps),
                 false);
    add_time(figures, "median step", summary_figure(summary, "step_time_s"));
    if (summary_figure(summary, "attempts") > 1)
        add_line(figures, NAN, "attempts", g_strdup_printf("%.0f", summary_figure(summary, "attempts")),
                 false);
    add_share(figures, "communication", summary_figure(summary, "communication_share"),
              " of the ranks' time");
    if (summary_figure(summary, "faults") > 0) {
        add_share(figures, "availability", summary_figure(summary, "availability"), "");
        add_share(figures, "goodput", summary_figure(summary, "goodput"), "");
    }
    add_time(figures, summary_figure(summary, "outages") > 1 ? "mean recovery" : "recovery time",
             summary_figure(summary, "recovery_time_s"));
    add_share(figures, "measured anew",
              summary_figure(summary, "unseen_bursts") / summary_figure(summary, "bursts"),
              " of the bursts of compute; the rest were replayed");
    add_metrics(figures, summary);
}

static CsvTable *read_table(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return csv_table_read(path, error);
}

Account *account_read(const char *folder, int most_events, GError **error)
{
    g_autoptr(json_t) summary = summary_read(folder, error);
    g_autoptr(CsvTable) faults = summary ? read_table(folder, "faults.csv", error) : NULL;
    g_autoptr(CsvTable) recovery = faults ? read_table(folder, "recovery.csv", error) : NULL;
    if (!recovery)
        return NULL;
    Account *account = g_new(Account, 1);
    *account = (Account){g_strdup(summary_string(summary, "verdict")), headline_of(summary), lines_new(),
                         lines_new(), g_ptr_array_new_with_free_func(g_free)};
    add_faults(account->events, faults);
    add_recovery(account->events, recovery);
    add_symptom(account->events, summary, "first_nan", "nan", "the first NaN");
    add_symptom(account->events, summary, "replicas_differ", "split",
                "the first result that differs from another rank's");
    g_array_sort(account->events, compare_times);
    shorten(account->events, (guint)most_events);
    add_figures(account->figures, summary);
    const json_t *warnings = json_object_get(summary, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_is_string(json_array_get(warnings, i)))
            g_ptr_array_add(account->warnings, g_strdup(json_string_value(json_array_get(warnings, i))));
    return account;
}

void account_free(Account *account)
{
    g_free(account->verdict);
    g_free(account->headline);
    g_array_unref(account->events);
    g_array_unref(account->figures);
    g_ptr_array_unref(account->warnings);
    g_free(account);
}

static void print_output_tail(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "stdout.log", NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const char *log = file ? g_mapped_file_get_contents(file) : NULL;
    if (!log)
        return;
    const char *end = log + g_mapped_file_get_length(file), *start = end;
    for (int n_breaks = 0; start > log && end - start < OUTPUT_TAIL_BYTES; start--)
        if (start[-1] == '\n' && ++n_breaks > PRINTED_OUTPUT_LINES)
            break;
    if (start > log)
        puts("[... earlier output is in stdout.log]");
    for (; start < end; start++)
        putchar(g_ascii_iscntrl(*start) && *start != '\n' ? ' ' : *start);
    putchar('\n');
}

bool account_print(const char *folder, GError **error)
{
    g_autoptr(Account) account = account_read(folder, PRINTED_EVENTS, error);
    if (!account)
        return false;
    print_output_tail(folder);
    printf("Verdict: %s. %s\n\n", account->verdict, account->headline);
    for (guint i = 0; i < account->events->len; i++) {
        const AccountLine *event = &g_array_index(account->events, AccountLine, i);
        printf("%12.6f s  %-9s  %s\n%s", event->time_s, event->label, event->text,
               i + 1 == account->events->len ? "\n" : "");
    }
    for (guint i = 0; i < account->figures->len; i++) {
        const AccountLine *figure = &g_array_index(account->figures, AccountLine, i);
        printf("  %-14s %s\n", figure->label, figure->text);
    }
    fflush(stdout);
    for (guint i = 0; i < account->warnings->len; i++)
        fprintf(stderr, "Warning: %s.\n", (char *)account->warnings->pdata[i]);
    return true;
}
