/* Most faults do nothing, so one run tests a whole group of them (adaptive group testing); a group that does
 * harm is bisected down to the faults that matter (delta debugging); those are then varied for more harm (a
 * 1+1 evolution strategy), and at last made as few and as mild as they can be. Assumes: adding a fault seldom
 * undoes the harm of others. */
#include "sim/study/search.h"

#include "sim/job/summary.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

enum { FIRST_GROUP = 32, CLIMBS_PER_GROUP = 8, SHRINKING_STEPS = 7, MOST_IDLE_ROUNDS = 50 };

static const double exploring_share = 0.8; /* of the budget, when there is no goal to stop at */
static const double kept_harm = 0.95;      /* a shrunk scenario keeps this share of the harm */
static const double joint_harm = 0.4; /* if neither half of a group has this share, its faults act together */

typedef struct {
    Choice faults[LARGEST_GROUP];
    int size;
    Trial trial;
} Group;

typedef struct {
    Trials *trials;
    const Space *space;
    gsl_rng *random;
    int most_faults;
    int limit; /* on runs, in this phase */
    Group best;
    int runs_to_find;
} Search;

static int n_runs(const Search *search)
{
    return (int)search->trials->rows->len;
}

static bool can_run(const Search *search)
{
    return !search->trials->error && n_runs(search) < search->limit;
}

static GStrv texts_of(const Search *search, const Group *group)
{
    GStrv texts = g_new0(char *, group->size + 1);
    for (int i = 0; i < group->size; i++)
        texts[i] = space_text(search->space, &group->faults[i]);
    return texts;
}

/* Past the limit, a group counts as harmless. */
static Score run(Search *search, Group *group)
{
    g_auto(GStrv) texts = texts_of(search, group);
    group->trial = can_run(search) ? trials_run(search->trials, (const char *const *)texts, NULL)
                                   : (Trial){.number = -1};
    return group->trial.score;
}

/* Any run of few enough faults may be the best so far. */
static Score explore(Search *search, Group *group)
{
    Score score = run(search, group), best = search->best.trial.score;
    if (group->size <= search->most_faults && !best.is_reached &&
        (score.is_reached || score.harm > best.harm)) {
        search->best = *group;
        search->runs_to_find = n_runs(search);
    }
    return score;
}

static bool is_over(const Search *search)
{
    return !can_run(search) || search->best.trial.score.is_reached;
}

static void append(Group *group, const Group *source, int first, int count)
{
    memcpy(&group->faults[group->size], &source->faults[first], count * sizeof(Choice));
    group->size += count;
}

static Group slice(const Group *source, int first, int count)
{
    Group group = {.size = 0};
    append(&group, source, first, count);
    return group;
}

/* The shortest start of the group that does the harm ends with a fault that is needed; and so on among those
 * before it. False if more are needed than are allowed. */
static bool isolate(Search *search, const Group *group, double harm)
{
    Group needed = {.size = 0};
    for (int enough = group->size; enough > 0 && needed.size < search->most_faults && !is_over(search);) {
        for (int too_few = 0; enough - too_few > 1;) {
            int middle = (too_few + enough) / 2;
            Group tried = slice(group, 0, middle);
            append(&tried, &needed, 0, needed.size);
            *(explore(search, &tried).harm >= harm ? &enough : &too_few) = middle;
        }
        append(&needed, group, --enough, 1);
        if (explore(search, &needed).harm >= harm)
            return true;
    }
    return false;
}

/* Follows the more harmful half for as long as it can beat the best. */
static void halve(Search *search, Group group)
{
    while (group.size > 1 && !is_over(search) && group.trial.score.harm > search->best.trial.score.harm) {
        double harm = group.trial.score.harm;
        Group first = slice(&group, 0, group.size / 2),
              second = slice(&group, first.size, group.size - first.size);
        if (explore(search, &first).harm < kept_harm * harm &&
            explore(search, &second).harm > first.trial.score.harm)
            first = second;
        if (first.trial.score.harm < joint_harm * harm) {
            isolate(search, &group, harm / 2);
            return;
        }
        group = first;
    }
}

static Group draw_group(Search *search, int size, bool is_harsh)
{
    Group group = {.size = size};
    for (Choice *fault = group.faults; fault < group.faults + size; fault++) {
        *fault = space_draw(search->space, search->random);
        /* Not every time, since the worst harm need not lie at the end of a range. */
        bool takes_ends = is_harsh && gsl_rng_uniform(search->random) < 0.75;
        for (int key = 0; takes_ends && key < fault->n_open; key++)
            if (space_is_severity(search->space, fault, key))
                fault->shares[key] = 1;
    }
    return group;
}

/* Returns the size for the next group. */
static int test_group(Search *search, int size)
{
    Group group = draw_group(search, size, true);
    Score score = explore(search, &group);
    bool is_too_large = score.is_spoilt;
    if (!search->trials->goal->verdict)
        halve(search, group);
    else if (score.is_reached)
        is_too_large = !isolate(search, &group, score.harm);
    return is_too_large ? MAX(size / 2, 1) : MIN(2 * size, LARGEST_GROUP);
}

static void mutate_key(Search *search, Choice *fault)
{
    int key = (int)gsl_rng_uniform_int(search->random, fault->n_open);
    double *share = &fault->shares[key], dice = gsl_rng_uniform(search->random);
    if (dice < 0.25)
        *share = space_is_severity(search->space, fault, key) || *share > 0.5;
    else if (dice < 0.5)
        *share = gsl_rng_uniform(search->random);
    else
        *share = fmin(1, fmax(0, *share + gsl_ran_gaussian(search->random, dice < 0.75 ? 0.2 : 0.03)));
}

static void climb(Search *search)
{
    Group tried = search->best;
    Choice *fault = &tried.faults[gsl_rng_uniform_int(search->random, tried.size)];
    if (tried.size < search->most_faults && gsl_rng_uniform(search->random) < 0.3) {
        Group fresh = draw_group(search, 1, true);
        append(&tried, gsl_rng_uniform(search->random) < 0.5 ? &fresh : &search->best, 0, 1);
        fault = &tried.faults[tried.size - 1];
    }
    if (fault->n_open)
        mutate_key(search, fault);
    explore(search, &tried);
}

static void find(Search *search, bool is_random)
{
    /* A small space runs out of new scenarios before the budget does. */
    for (int size = FIRST_GROUP, n_idle = 0; !is_over(search) && n_idle < MOST_IDLE_ROUNDS;) {
        int n_before = n_runs(search);
        if (is_random) {
            Group group = draw_group(search, search->most_faults, false);
            explore(search, &group);
        } else {
            size = test_group(search, size);
        }
        for (int i = 0; !is_random && i < CLIMBS_PER_GROUP && search->best.size && !is_over(search); i++)
            climb(search);
        n_idle = n_runs(search) == n_before ? n_idle + 1 : 0;
    }
}

/* Takes `tried` as the best if it still does what the best was found to do. */
static bool accept(Search *search, Group *tried, double harm)
{
    Score score = run(search, tried);
    bool holds = goal_is_definite(search->trials->goal) ? score.is_reached : score.harm >= kept_harm * harm;
    if (holds)
        search->best = *tried;
    return holds;
}

static void soften(Search *search, int fault, int key, double harm)
{
    Group tried = search->best;
    double *share = &tried.faults[fault].shares[key], mild = 0, harsh = *share;
    *share = 0;
    if (accept(search, &tried, harm))
        return;
    for (int i = 0; i < SHRINKING_STEPS; i++) {
        *share = (mild + harsh) / 2;
        *(accept(search, &tried, harm) ? &harsh : &mild) = *share;
    }
}

static void shrink(Search *search)
{
    const Group *best = &search->best;
    double harm = best->trial.score.harm;
    for (int i = best->size; i-- > 0 && best->size > 1;) {
        Group tried = slice(best, 0, i);
        append(&tried, best, i + 1, best->size - i - 1);
        accept(search, &tried, harm);
    }
    for (int i = 0; i < best->size; i++)
        for (int key = 0; key < best->faults[i].n_open; key++)
            if (space_is_severity(search->space, &best->faults[i], key))
                soften(search, i, key, harm);
}

bool search_faults(Trials *trials, const Space *space, const SearchOptions *options, json_t *finding,
                   Trial *best)
{
    bool is_definite = goal_is_definite(trials->goal);
    Search search = {trials, space, random_stream_new(options->seed, "search", 0), options->most_faults,
                     is_definite ? trials->budget : (int)ceil(exploring_share * trials->budget)};
    find(&search, options->is_random);
    gsl_rng_free(search.random);
    if (is_definite ? !search.best.trial.score.is_reached : !search.best.size)
        return false;
    search.limit = trials->budget;
    shrink(&search);
    g_auto(GStrv) texts = texts_of(&search, &search.best);
    json_t *faults = json_array();
    for (char **text = texts; *text; text++)
        json_array_append_new(faults, json_string(*text));
    json_object_set_new(finding, "faults", faults);
    summary_set_figure(finding, "runs_to_find", search.runs_to_find);
    *best = search.best.trial;
    return true;
}
