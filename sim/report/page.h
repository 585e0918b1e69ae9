/* An offline HTML page with figures. */
#pragma once

#include "sim/report/figure.h"

typedef struct {
    GString *html;
    GPtrArray *figures; /* all of them, for saving */
    GPtrArray *shown;   /* those that gnuplot draws into the page */
    GArray *offsets;    /* of gsize: where in `html` each of those goes */
    char *suffix;       /* for the names of the figures added from now on; may be NULL */
} Page;

Page *page_new(void);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* The format is markup; the arguments stay text. */
void page_add(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a heading and an empty figure, which the page owns and the caller fills. */
Figure *page_add_figure(Page *page, const char *name, const char *title, const char *caption);

/* The same in two halves, between which the caller adds its own markup. The figure is only for saving. */
Figure *page_open_figure(Page *page, const char *name, const char *title);
void page_close_figure(Page *page, const char *caption);

/* If gnuplot fails, a note stands for each figure, since the rest is still of use. The caller frees it. */
char *page_html(const Page *page);
