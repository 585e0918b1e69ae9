/* summary.json: a run's figures by name. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Holds every standard key, in order, as null. */
json_t *summary_new(void);

json_t *summary_read(const char *folder, GError **error);
bool summary_write(const char *folder, const json_t *summary, GError **error);

/* For the summary of something other than a run. */
bool summary_write_as(const char *folder, const char *name, const json_t *summary, GError **error);

/* NAN is stored as null, which reads as NAN. */
void summary_set_figure(json_t *summary, const char *key, double value);
double summary_figure(const json_t *summary, const char *key);

/* Text that is missing reads as "". */
void summary_set_string(json_t *summary, const char *key, const char *text);
const char *summary_string(const json_t *summary, const char *key);

/* JSON has no NaN or infinity, so a metric holds those as text. */
json_t *summary_metric_new(double value);
double summary_metric_value(const json_t *metric);

void summary_warn(json_t *summary, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether the job reached its end. */
bool summary_is_finished(const json_t *summary);
