#include "sim/report/page.h"

enum { LONGEST_NAME = 60 };

static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Faultline report</title>\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<link rel=\"icon\" href=\"data:,\">\n<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#222;max-width:900px;margin:2em auto;padding:0 1em}\n"
    "h1{margin-bottom:0} h2{font-size:1.1em;margin:1.6em 0 .3em} table{border-collapse:collapse}\n"
    "td,th{text-align:left;vertical-align:top;padding:.1em 1.2em .1em 0} th,.time{white-space:nowrap}\n"
    ".time{text-align:right;font-variant-numeric:tabular-nums} .fault{color:#b04a00}\n"
    ".warning{background:#fff4d6;padding:.4em .8em} svg{width:100%;height:auto} input{width:100%}\n"
    "figure{margin:0;break-inside:avoid} figcaption,small{color:#555;font-size:13px} small{font-weight:400}\n"
    ".scroll{max-height:32em;overflow:auto} .ruled tr{border-bottom:1px solid #ddd}\n"
    "output{display:block;white-space:pre-line;font-size:13px;height:6.5em;overflow:auto}\n</style>\n";

Page *page_new(void)
{
    Page *page = g_new(Page, 1);
    *page = (Page){g_string_new(head), g_ptr_array_new_with_free_func((GDestroyNotify)figure_free),
                   g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(gsize))};
    return page;
}

void page_free(Page *page)
{
    g_string_free(page->html, TRUE);
    g_ptr_array_unref(page->figures);
    g_ptr_array_unref(page->shown);
    g_array_unref(page->offsets);
    g_free(page->suffix);
    g_free(page);
}

void page_add(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page->html, text);
}

static gboolean has_name(const void *figure, const void *name)
{
    return g_str_equal(((const Figure *)figure)->name, name);
}

Figure *page_open_figure(Page *page, const char *name, const char *title)
{
    g_autoptr(GString) unique = g_string_new(NULL);
    g_string_printf(unique, "%.*s%s", LONGEST_NAME, name, page->suffix ? page->suffix : "");
    g_strcanon(unique->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    while (g_ptr_array_find_with_equal_func(page->figures, unique->str, has_name, NULL))
        g_string_append_c(unique, '_');
    Figure *figure = figure_new(unique->str);
    g_ptr_array_add(page->figures, figure);
    page_add(page, "<figure id=\"%s\">\n<h2>%s <small>%s</small></h2>\n", figure->name, title, figure->name);
    return figure;
}

void page_close_figure(Page *page, const char *caption)
{
    page_add(page, "\n<figcaption>%s</figcaption>\n</figure>\n", caption);
}

Figure *page_add_figure(Page *page, const char *name, const char *title, const char *caption)
{
    Figure *figure = page_open_figure(page, name, title);
    g_ptr_array_add(page->shown, figure);
    g_array_append_val(page->offsets, page->html->len);
    page_close_figure(page, caption);
    return figure;
}

char *page_html(const Page *page)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) pictures = figures_draw(page->shown, &error);
    g_autofree char *note =
        error ? g_markup_printf_escaped("<p class=\"warning\">%s</p>", error->message) : NULL;
    g_autoptr(GString) html = g_string_new(page->html->str);
    for (guint i = page->shown->len; i-- > 0;)
        g_string_insert(html, (gssize)g_array_index(page->offsets, gsize, i), pictures ? pictures[i] : note);
    g_string_append(html, "</html>\n");
    return g_utf8_make_valid(html->str, -1);
}
