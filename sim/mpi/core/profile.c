#include "sim/mpi/core/profile.h"

#include "sim/base/error.h"

#include <math.h>
#include <stdio.h>

/* The file, little-endian: MAGIC, the program's SHA-256 in hexadecimal, then for each key its four numbers, a
 * count, and that many bursts in order of step. */
#define MAGIC "faultline profile 1\n"

typedef struct {
    int32_t step;
    float seconds; /* negated if the attempt that began the profile did not meet this burst */
} Burst;

typedef struct {
    BurstKey key;
    uint32_t length;
    uint32_t next, capacity;
    Burst *bursts;
} Series;

#define SERIES_HEAD_BYTES offsetof(Series, next)

struct Profile {
    char *header;
    GHashTable *by_key;
    GPtrArray *series;
    bool is_inherited;
    uint64_t n_bursts, n_unseen;
};

static guint hash_key(const void *data)
{
    const BurstKey *key = data;
    return ((key->rank * 2654435761U + key->from_site) * 40503U + key->to_site) * 31U + key->team_size;
}

static gboolean keys_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(BurstKey)) == 0;
}

static Series *add_series(Profile *profile, const BurstKey *key)
{
    Series *series = g_new0(Series, 1);
    series->key = *key;
    g_hash_table_add(profile->by_key, series);
    g_ptr_array_add(profile->series, series);
    return series;
}

static bool read_series(Profile *profile, const char *at, const char *end)
{
    while (at < end) {
        Series head;
        if ((size_t)(end - at) < SERIES_HEAD_BYTES)
            return false;
        memcpy(&head, at, SERIES_HEAD_BYTES);
        at += SERIES_HEAD_BYTES;
        size_t size_bytes = head.length * sizeof(Burst);
        if ((size_t)(end - at) < size_bytes)
            return false;
        Series *series = add_series(profile, &head.key);
        series->length = series->capacity = head.length;
        series->bursts = g_memdup2(at, size_bytes);
        at += size_bytes;
    }
    return true;
}

static bool read_profile(Profile *profile, const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize length;
    if (!g_file_get_contents(path, &bytes, &length, error))
        return false;
    if (g_str_has_prefix(bytes, MAGIC) && !g_str_has_prefix(bytes, profile->header))
        return error_bad_input(error,
                               "%s was measured on another build of the program; remove the scenario's "
                               "'profile' key to measure again",
                               path);
    if (!g_str_has_prefix(bytes, MAGIC) ||
        !read_series(profile, bytes + strlen(profile->header), bytes + length))
        return error_bad_input(error,
                               "%s is not a whole compute profile; remove the scenario's 'profile' key to "
                               "measure again",
                               path);
    return true;
}

Profile *profile_load(const char *path, const char *program_path, GError **error)
{
    g_autoptr(GMappedFile) program = g_mapped_file_new(program_path, false, error);
    if (!program)
        return NULL;
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)g_mapped_file_get_contents(program),
                                    g_mapped_file_get_length(program));
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){g_strconcat(MAGIC, digest, NULL), g_hash_table_new(hash_key, keys_equal),
                         g_ptr_array_new()};
    if (path && g_file_test(path, G_FILE_TEST_EXISTS) && !read_profile(profile, path, error))
        return NULL;
    profile->is_inherited = profile->series->len > 0;
    return profile;
}

bool profile_save(const Profile *profile, const char *path, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(profile->header);
    for (guint i = 0; i < profile->series->len; i++) {
        const Series *series = profile->series->pdata[i];
        g_string_append_len(bytes, (const char *)series, SERIES_HEAD_BYTES);
        g_string_append_len(bytes, (const char *)series->bursts, (gssize)(series->length * sizeof(Burst)));
    }
    return g_file_set_contents_full(path, bytes->str, (gssize)bytes->len, G_FILE_SET_CONTENTS_CONSISTENT,
                                    0666, error);
}

static void insert(Series *series, Burst burst)
{
    if (series->length == series->capacity) {
        series->capacity += series->capacity / 2 + 1;
        series->bursts = g_renew(Burst, series->bursts, series->capacity);
    }
    Burst *place = &series->bursts[series->next];
    memmove(place + 1, place, (series->length++ - series->next) * sizeof *place);
    *place = burst;
}

double profile_replay(Profile *profile, const BurstKey *key, int step, double measured_s)
{
    Series *series = g_hash_table_lookup(profile->by_key, key);
    if (!series)
        series = add_series(profile, key);
    while (series->next < series->length && series->bursts[series->next].step < step)
        series->next++;
    profile->n_bursts++;
    if (series->next == series->length || series->bursts[series->next].step != step)
        insert(series, (Burst){step, copysignf((float)measured_s, profile->is_inherited ? -1 : 1)});
    float seconds = series->bursts[series->next++].seconds;
    profile->n_unseen += signbit(seconds) != 0;
    return fabsf(seconds);
}

uint64_t profile_bursts(const Profile *profile)
{
    return profile->n_bursts;
}

uint64_t profile_unseen_bursts(const Profile *profile)
{
    return profile->n_unseen;
}
