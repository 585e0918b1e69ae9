/* What happened in a run and why, in words, for the terminal and the report. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    double time_s; /* of an event */
    char *label, *text;
    bool is_fault;
} AccountLine;

typedef struct {
    char *verdict, *headline;
    GArray *events; /* of AccountLine, in order of time */
    GArray *figures;
    GPtrArray *warnings;
} Account;

/* Beyond `most_events`, the middle of the story is left out. */
Account *account_read(const char *folder, int most_events, GError **error);
void account_free(Account *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Account, account_free)

/* Prints the end of the program's output and the account; warnings go to standard error. */
bool account_print(const char *folder, GError **error);
