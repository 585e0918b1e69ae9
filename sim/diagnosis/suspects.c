#include "sim/diagnosis/suspects.h"

#include "sim/job/summary.h"

#include <string.h>

static void clear_suspect(void *suspect)
{
    g_free(((Suspect *)suspect)->evidence);
}

GArray *suspects_new(void)
{
    GArray *suspects = g_array_new(false, false, sizeof(Suspect));
    g_array_set_clear_func(suspects, clear_suspect);
    return suspects;
}

void suspects_add(GArray *suspects, Suspect suspect, const char *evidence_format, ...)
{
    va_list arguments;
    va_start(arguments, evidence_format);
    suspect.evidence = g_strdup_vprintf(evidence_format, arguments);
    va_end(arguments);
    suspect.target = g_intern_string(suspect.target);
    g_array_append_val(suspects, suspect);
}

const Suspect *suspects_find(const GArray *suspects, const char *target, const char *kind)
{
    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        if ((!target || g_str_equal(suspect->target, target)) && (!kind || g_str_equal(suspect->kind, kind)))
            return suspect;
    }
    return NULL;
}

static int compare(const void *a, const void *b)
{
    const Suspect *first = a, *second = b;
    if (first->grounds != second->grounds)
        return (int)second->grounds - (int)first->grounds;
    return (second->severity > first->severity) - (second->severity < first->severity);
}

void suspects_sort(GArray *suspects)
{
    g_array_sort(suspects, compare);
}

json_t *suspects_to_json(const GArray *suspects)
{
    json_t *list = json_array();
    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        json_t *entry = json_object();
        summary_set_string(entry, "target", suspect->target);
        summary_set_string(entry, "kind", suspect->kind);
        summary_set_figure(entry, "start_s", suspect->start_s);
        summary_set_figure(entry, "detected_s", suspect->detected_s);
        summary_set_string(entry, "evidence", suspect->evidence);
        json_array_append_new(list, entry);
    }
    return list;
}

bool link_ends_at(const char *link, const char *part)
{
    const char *colon = strchr(link, ':');
    size_t length = strlen(part);
    if (!colon)
        return false;
    return ((size_t)(colon - link) == length && g_str_has_prefix(link, part)) ||
           (strcspn(colon + 1, "#") == length && g_str_has_prefix(colon + 1, part));
}
