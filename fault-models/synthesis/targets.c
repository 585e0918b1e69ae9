#include "fault-models/synthesis/targets.h"

#include "fault-models/keys.h"
#include "sim/base/error.h"

enum { DEFAULT_RACK_NODES = 4, MOST_STARS = 4 };

static bool is_in_ranges(const char *ranges, guint64 number)
{
    for (char *end;; ranges = end + 1) {
        guint64 low = g_ascii_strtoull(ranges, &end, 10);
        if (end == ranges)
            return false;
        guint64 high = *end == '-' ? g_ascii_strtoull(end + 1, &end, 10) : low;
        if (low <= number && number <= high)
            return true;
        if (*end != ',')
            return false;
    }
}

/* Matches the pattern up to its next comma. */
static bool matches_here(const char *pattern, const char *name)
{
    if (*pattern == '\0' || *pattern == ',')
        return *name == '\0';
    if (*pattern == '*')
        return matches_here(pattern + 1, name) || (*name && matches_here(pattern, name + 1));
    const char *closing = *pattern == '[' ? strchr(pattern, ']') : NULL;
    if (closing) {
        char *end;
        return g_ascii_isdigit(*name) && is_in_ranges(pattern + 1, g_ascii_strtoull(name, &end, 10)) &&
               matches_here(closing + 1, end);
    }
    return *name && (*pattern == '?' || *pattern == *name) && matches_here(pattern + 1, name + 1);
}

bool pattern_matches(const char *pattern, const char *name)
{
    bool in_brackets = false;
    for (const char *start = pattern, *cursor = pattern;; cursor++) {
        if (*cursor == '[' || *cursor == ']')
            in_brackets = *cursor == '[';
        if (*cursor && (*cursor != ',' || in_brackets))
            continue;
        if (matches_here(start + strspn(start, " "), name))
            return true;
        if (!*cursor)
            return false;
        start = cursor + 1;
    }
}

static int count_of(const PartNames *names, PartKind kind)
{
    return kind == PART_RANK ? names->n_ranks : kind == PART_FABRIC ? 1 : names->count(names->self, kind);
}

static int holder_of(const PartNames *names, Part part, PartKind kind)
{
    if (part.kind == kind)
        return part.index;
    return names->holder && (kind == PART_NODE || kind == PART_SWITCH)
               ? names->holder(names->self, part, kind)
               : -1;
}

typedef bool (*Filter)(const PartNames *names, Part part, const void *wanted);

static Targets *select_parts(const PartNames *names, PartKind kind, Filter accepts, const void *wanted)
{
    GArray *indices = g_array_sized_new(false, false, sizeof(int), 1);
    for (int i = 0, count = count_of(names, kind); i < count; i++)
        if (accepts(names, (Part){kind, i}, wanted))
            g_array_append_val(indices, i);
    Targets *targets = g_new(Targets, 1);
    *targets = (Targets){kind, (int)indices->len};
    targets->indices = (int *)(void *)g_array_free(indices, FALSE);
    return targets;
}

static bool is_named(const PartNames *names, Part part, const void *pattern)
{
    g_autofree char *name = fault_target_name(names, part);
    return pattern_matches(pattern, name);
}

static bool is_on_used_node(const PartNames *names, Part part, const void *is_used)
{
    int node = holder_of(names, part, PART_NODE);
    return node >= 0 && ((const bool *)is_used)[node];
}

static Targets *select_the_jobs(const PartNames *names, PartKind kind)
{
    g_autofree bool *is_used = g_new0(bool, count_of(names, PART_NODE));
    for (int rank = 0; names->holder && rank < names->n_ranks; rank++)
        is_used[holder_of(names, (Part){PART_RANK, rank}, PART_NODE)] = true;
    Targets *targets = select_parts(names, kind, is_on_used_node, is_used);
    targets->is_drawn = true;
    return targets;
}

static bool find_one(const PartNames *names, PartKind kind, const char *name, Part *out, GError **error)
{
    if (kind != PART_RANK)
        return names->find(names->self, kind, name, out, error);
    guint64 rank;
    const char *digits = g_str_has_prefix(name, "rank") ? name + strlen("rank") : name;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, names->n_ranks - 1, &rank, NULL))
        return error_bad_input(error, "unknown rank '%s'; the job has ranks 0 to %d", name,
                               names->n_ranks - 1);
    *out = (Part){PART_RANK, (int)rank};
    return true;
}

static Targets *select_by_pattern(const PartNames *names, PartKind kind, const char *typed, GError **error)
{
    int n_stars = 0;
    for (const char *cursor = typed; *cursor; cursor++)
        n_stars += *cursor == '*';
    if (n_stars > MOST_STARS) {
        error_bad_input(error, "a pattern may hold %d stars at most", MOST_STARS);
        return NULL;
    }
    bool is_bare = kind == PART_RANK && g_ascii_isdigit(*typed);
    g_autofree char *pattern = is_bare ? g_strconcat("rank[", typed, "]", NULL) : g_strdup(typed);
    return select_parts(names, kind, is_named, pattern);
}

static Targets *select_by_name(const PartNames *names, PartKind kind, const char *name, GError **error)
{
    bool is_inherited = g_str_equal(name, "same");
    if (is_inherited || g_str_equal(name, "random"))
        return g_memdup2(&(Targets){kind, count_of(names, kind), NULL, true, is_inherited}, sizeof(Targets));
    if (g_str_equal(name, "job"))
        return select_the_jobs(names, kind);
    Part part;
    bool may_be_pattern = strpbrk(name, kind == PART_RANK ? "*?[,-" : "*?[,");
    if (find_one(names, kind, name, &part, may_be_pattern ? NULL : error))
        return g_memdup2(&(Targets){kind, 1, g_memdup2(&part.index, sizeof(int))}, sizeof(Targets));
    return may_be_pattern ? select_by_pattern(names, kind, name, error) : NULL;
}

Targets *targets_new(const FaultSpec *spec, const PartNames *names, GError **error)
{
    PartKind kind = fault_spec_target_kind(spec);
    if (kind == PART_FABRIC)
        return g_memdup2(&(Targets){kind, 1}, sizeof(Targets));
    const char *name = spec->target_names[kind];
    g_autoptr(Targets) targets = select_by_name(names, kind, name, error);
    if (!targets)
        return NULL;
    if (!targets->count)
        error_bad_input(error, "no %s matches '%s'", fault_target_key(kind), name);
    else if (targets->is_inherited && !spec->synthesis.after)
        error_bad_input(error, "%s=same goes only with 'after'", fault_target_key(kind));
    else if (spec->synthesis.pick > targets->count)
        error_bad_input(error, "pick=%d is more than the %d that '%s' matches", spec->synthesis.pick,
                        targets->count, name);
    else
        return g_steal_pointer(&targets);
    return NULL;
}

void targets_free(Targets *targets)
{
    g_free(targets->indices);
    g_free(targets);
}

static bool is_at_place(const PartNames *names, Part part, const void *wanted)
{
    const Part *place = wanted;
    if (holder_of(names, part, place->kind) == place->index ||
        holder_of(names, *place, part.kind) == part.index)
        return true;
    int node = part.kind != place->kind ? holder_of(names, part, PART_NODE) : -1;
    return node >= 0 && node == holder_of(names, *place, PART_NODE);
}

Targets *targets_at_place_of(const PartNames *names, PartKind kind, Part part)
{
    return select_parts(names, kind, is_at_place, &part);
}

typedef struct {
    const Synthesis *synthesis;
    int group, member;
} Neighbourhood;

static int group_of(const PartNames *names, const Synthesis *synthesis, Part part)
{
    int holder = holder_of(names, part, synthesis->together == TOGETHER_SWITCH ? PART_SWITCH : PART_NODE);
    if (holder < 0 || synthesis->together != TOGETHER_RACK)
        return holder;
    return holder / (synthesis->rack_nodes == PARAM_UNSET ? DEFAULT_RACK_NODES : synthesis->rack_nodes);
}

static bool is_neighbour(const PartNames *names, Part part, const void *wanted)
{
    const Neighbourhood *near = wanted;
    return near->group >= 0 && part.index != near->member &&
           group_of(names, near->synthesis, part) == near->group;
}

Targets *targets_beside(const PartNames *names, const Synthesis *synthesis, Part part)
{
    return select_parts(names, part.kind, is_neighbour,
                        &(Neighbourhood){synthesis, group_of(names, synthesis, part), part.index});
}
