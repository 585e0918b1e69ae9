#include "sim/live/launcher/totals.h"

#include <jansson.h>

/* The objects hold lists by rank. */
struct Totals {
    int n_ranks;
    json_t *hits;      /* by the fault's index */
    json_t *figures;   /* by name */
    json_t *checksums; /* by the shape of a collective */
    json_t *texts;     /* by name: the last of any rank */
    json_t *carries;
};

static json_t *list_by_rank(const Totals *totals)
{
    json_t *list = json_array();
    for (int rank = 0; rank < totals->n_ranks; rank++)
        json_array_append_new(list, json_null());
    return list;
}

Totals *totals_new(int n_ranks)
{
    Totals *totals = g_new(Totals, 1);
    *totals = (Totals){n_ranks, json_object(), json_object(), json_object(), json_object()};
    totals->carries = list_by_rank(totals);
    return totals;
}

void totals_free(Totals *totals)
{
    json_decref(json_pack("[ooooo]", totals->hits, totals->figures, totals->checksums, totals->texts,
                          totals->carries));
    g_free(totals);
}

static void put(const Totals *totals, json_t *table, const char *key, int rank, json_t *value)
{
    if (!json_object_get(table, key))
        json_object_set_new(table, key, list_by_rank(totals));
    json_array_set_new(json_object_get(table, key), rank, value);
}

bool totals_take(Totals *totals, int rank, const Record *item)
{
    if (item->kind == RECORD_CARRY) {
        json_array_set_new(totals->carries, rank, json_loads(item->text, 0, NULL));
    } else if (item->kind == RECORD_FAULT_HITS) {
        g_autofree char *index = g_strdup_printf("%d", item->index);
        put(totals, totals->hits, index, rank, json_real(item->values[0]));
    } else if (item->kind != RECORD_FIGURE) {
        return false;
    } else if (g_str_equal(item->name, "result_digest")) {
        put(totals, totals->checksums, item->target, rank, json_real(item->values[0]));
    } else if (*item->text) {
        json_object_set_new(totals->texts, item->name, json_string(item->text));
    } else {
        put(totals, totals->figures, item->name, rank, json_real(item->values[0]));
    }
    return true;
}

static double sum(const json_t *list)
{
    double total = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        total += json_number_value(json_array_get(list, i));
    return total;
}

static void record_digest(const Totals *totals, Recorder *out, double time_s)
{
    g_autoptr(GString) digest = g_string_new(NULL);
    const char *shape;
    json_t *list;
    json_object_foreach(totals->checksums, shape, list)
    {
        g_autofree char *checksums = json_dumps(list, 0);
        g_string_append_printf(digest, "%s%s=%08x", digest->len ? " " : "", shape, g_str_hash(checksums));
    }
    if (digest->len)
        record(out, (Record){RECORD_FIGURE, .time_s = time_s, .name = "result_digest", .text = digest->str});
}

void totals_record(const Totals *totals, Recorder *out, double time_s)
{
    const char *key;
    json_t *value;
    json_object_foreach(totals->hits, key, value)
    {
        record(out, (Record){RECORD_FAULT_HITS, (int)g_ascii_strtoll(key, NULL, 10), time_s, {sum(value)}});
    }
    json_object_foreach(totals->figures, key, value)
    {
        record(out, (Record){RECORD_FIGURE, 0, time_s, {sum(value)}, key});
    }
    json_object_foreach(totals->texts, key, value)
    {
        record(out, (Record){RECORD_FIGURE, .time_s = time_s, .name = key, .text = json_string_value(value)});
    }
    record_digest(totals, out, time_s);
    g_autofree char *carry = json_dumps(totals->carries, JSON_COMPACT);
    record(out, (Record){RECORD_CARRY, .time_s = time_s, .text = carry});
}
