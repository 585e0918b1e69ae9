#include "sim/report/report.h"

#include "sim/base/error.h"
#include "sim/job/folder.h"
#include "sim/job/job.h"
#include "sim/report/account.h"
#include "sim/report/profile_page.h"
#include "sim/report/run_view.h"
#include "sim/report/sweep/sweep_page.h"

#include <math.h>

enum { MOST_EVENTS = 200, MOST_RUNS = 8 };

static void add_verdict(Page *page, const Account *account, const char *name)
{
    page_add(page, "<h1>%s: %s</h1>\n<p>%s</p>\n", name, account->verdict, account->headline);
    for (guint i = 0; i < account->warnings->len; i++)
        page_add(page, "<p class=\"warning\">Warning: %s.</p>\n", (char *)account->warnings->pdata[i]);
}

static const char *figure_text(const Account *account, const char *label)
{
    for (guint i = 0; i < account->figures->len; i++)
        if (g_str_equal(g_array_index(account->figures, AccountLine, i).label, label))
            return g_array_index(account->figures, AccountLine, i).text;
    return "";
}

/* A column for each account, and a row for each figure that any of them has. */
static void add_figure_rows(Page *page, const GPtrArray *accounts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < accounts->len; i++) {
        const GArray *figures = ((Account *)accounts->pdata[i])->figures;
        for (guint j = 0; j < figures->len; j++) {
            char *label = g_array_index(figures, AccountLine, j).label;
            if (!g_hash_table_add(seen, label))
                continue;
            page_add(page, "\n<tr><th>%s", label);
            for (guint column = 0; column < accounts->len; column++)
                page_add(page, "<td>%s", figure_text(accounts->pdata[column], label));
        }
    }
}

static void add_story(Page *page, const Account *account)
{
    if (!account->events->len)
        return;
    page_add(page, "<h2>What happened</h2>\n<div class=\"scroll\"><table>\n");
    for (guint i = 0; i < account->events->len; i++) {
        const AccountLine *event = &g_array_index(account->events, AccountLine, i);
        page_add(page, "<tr class=\"%s\"><td class=\"time\">%.6f s<th>%s<td>%s\n",
                 event->is_fault ? "fault" : "event", event->time_s, event->label, event->text);
    }
    page_add(page, "</table></div>\n");
}

static void add_gap(Page *page, const char *what, GError **error)
{
    page_add(page, "<p class=\"warning\">%s not drawn: %s</p>\n", what, (*error)->message);
    g_clear_error(error);
}

static void add_details(Page *page, const RunView *run, double at_s)
{
    g_autoptr(GError) error = NULL;
    timeline_figure_add(page, run);
    if (!fabric_figure_add(page, run, at_s, &error))
        add_gap(page, "The fabric is", &error);
    if (!rank_figure_add(page, run, &error))
        add_gap(page, "The ranks are", &error);
}

static void add_single(Page *page, const GPtrArray *views, const GPtrArray *accounts, double at_s)
{
    const RunView *run = views->pdata[views->len - 1];
    add_verdict(page, accounts->pdata[0], "Verdict");
    page_add(page, "<table>");
    add_figure_rows(page, accounts);
    page_add(page, "</table>\n");
    add_story(page, accounts->pdata[0]);
    curve_figures_add(page, views, run);
    add_details(page, run, at_s);
}

static void add_comparison(Page *page, const GPtrArray *views, const GPtrArray *accounts, double at_s)
{
    RunView *const *runs = (RunView *const *)views->pdata + views->len - accounts->len;
    page_add(page,
             "<h1>%u runs compared</h1>\n<p>The healthy twin and the marked faults are those of %s.</p>\n"
             "<table class=\"ruled\"><tr><th>",
             accounts->len, runs[0]->title);
    for (guint i = 0; i < accounts->len; i++)
        page_add(page, "<td><b>%s</b><br>%s<br>%.6g s", runs[i]->title,
                 ((Account *)accounts->pdata[i])->verdict, runs[i]->series->end_s);
    add_figure_rows(page, accounts);
    page_add(page, "</table>\n");
    curve_figures_add(page, views, runs[0]);
    for (guint i = 0; i < accounts->len; i++) {
        g_free(page->suffix);
        page->suffix = g_strdup_printf("-%u", i + 1);
        add_verdict(page, accounts->pdata[i], runs[i]->title);
        add_story(page, accounts->pdata[i]);
        add_details(page, runs[i], at_s);
    }
}

static bool add_runs(Page *page, const char *const *folders, double at_s, GError **error)
{
    if (g_strv_length((char **)folders) > MOST_RUNS)
        return error_bad_input(error, "at most %d runs can be compared; 'faultline sweep' draws more",
                               MOST_RUNS);
    g_autoptr(GPtrArray) views = g_ptr_array_new_with_free_func((GDestroyNotify)run_view_free);
    g_autoptr(GPtrArray) accounts = g_ptr_array_new_with_free_func((GDestroyNotify)account_free);
    g_autofree char *twin_folder = g_build_filename(folders[0], JOB_TWIN, NULL);
    RunView *twin = run_view_read(twin_folder, "healthy", NULL);
    if (twin) {
        twin->is_twin = true;
        g_ptr_array_add(views, twin);
    }
    for (const char *const *folder = folders; *folder; folder++) {
        g_autoptr(Account) account = account_read(*folder, MOST_EVENTS, error);
        const char *title = folders[1] ? *folder : twin ? "faulty" : "this run";
        RunView *run = account ? run_view_read(*folder, title, error) : NULL;
        if (!run)
            return false;
        g_ptr_array_add(views, run);
        g_ptr_array_add(accounts, g_steal_pointer(&account));
    }
    (folders[1] ? add_comparison : add_single)(page, views, accounts, at_s);
    return true;
}

Page *report_page(const char *const *folders, double at_s, GError **error)
{
    g_autoptr(Page) page = page_new();
    g_autofree char *sweep_path = g_build_filename(folders[0], "summary.csv", NULL);
    g_autofree char *profile_path = g_build_filename(folders[0], "profile.csv", NULL);
    bool is_drawn;
    if (!folders[1] && g_file_test(sweep_path, G_FILE_TEST_EXISTS))
        is_drawn = sweep_page_add(page, sweep_path, error);
    else if (!folders[1] && g_file_test(profile_path, G_FILE_TEST_EXISTS))
        is_drawn = profile_page_add(page, profile_path, error);
    else
        is_drawn = add_runs(page, folders, at_s, error);
    return is_drawn ? g_steal_pointer(&page) : NULL;
}

bool report_write(const char *folder, GError **error)
{
    g_autoptr(Page) page = report_page((const char *[]){folder, NULL}, NAN, error);
    g_autofree char *html = page ? page_html(page) : NULL;
    return html && folder_write(folder, "report.html", html, error);
}
