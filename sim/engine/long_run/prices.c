#include "sim/engine/long_run/prices.h"

#include "sim/base/error.h"
#include "sim/job/steps.h"

#include <math.h>
#include <string.h>

struct Prices {
    Sampler *sampler;
    Conditions *conditions;
    GPtrArray *all;
    GHashTable *states; /* description to Price */
    GHashTable
        *onsets; /* description, or the nature alone if the target does not matter, to a list of Onset */
};

/* The placement and the faults in force. Its specs are copies that start at 0 and stay. */
typedef struct {
    GString *description;
    GPtrArray *members, *specs;
} State;

static void state_clear(State *state)
{
    g_string_free(state->description, true);
    g_ptr_array_unref(state->members);
    g_ptr_array_unref(state->specs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(State, state_clear)

Prices *prices_new(Sampler *sampler, Conditions *conditions)
{
    Prices *prices = g_new(Prices, 1);
    *prices = (Prices){sampler, conditions, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new(g_str_hash, g_str_equal)};
    return prices;
}

const GPtrArray *prices_all(const Prices *prices)
{
    return prices->all;
}

static void add_spec(State *state, Condition *condition, double at_s, double for_s)
{
    FaultSpec *spec = g_memdup2(condition->spec, sizeof *spec);
    spec->at_s = at_s;
    spec->for_s = for_s;
    g_ptr_array_add(state->specs, spec);
    g_ptr_array_add(state->members, condition);
}

static void describe_moves(const Allocation *allocation, GString *text)
{
    for (int rank = 0; rank < allocation->n_ranks; rank++)
        if (allocation->nodes[rank] != platform_node_of_rank(allocation->platform, rank))
            g_string_append_printf(text, "rank %d on node %d;", rank, allocation->nodes[rank]);
}

static State present_state(const Prices *prices)
{
    State state = {g_string_new(NULL), g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free)};
    const Conditions *conditions = prices->conditions;
    if (!prices->sampler->scenario->long_run.ignores_placement)
        describe_moves(conditions->allocation, state.description);
    for (guint i = 0; i < conditions->all->len; i++) {
        Condition *condition = conditions->all->pdata[i];
        /* What kills a rank does not outlive it. */
        bool kills_rank =
            condition->target.kind == PART_RANK && g_hash_table_contains(prices->onsets, condition->nature);
        if (condition->is_new || condition->is_over || condition->is_spent || kills_rank ||
            !condition_bears_on_job(conditions, condition))
            continue;
        condition_describe(conditions, condition, state.description);
        add_spec(&state, condition, 0, NAN);
    }
    return state;
}

static const SampledStep *step_at(const Sample *sample, guint index)
{
    return &g_array_index(sample->steps, SampledStep, index);
}

typedef struct {
    double n_intervals, n_steps, time_s, checkpoint_s;
} Tally;

/* Sorts the intervals between printed steps by whether they hold a checkpoint, and not just a line of a log.
 */
static void tally_intervals(const Sample *sample, Tally *plain, Tally *saving)
{
    double longest_s = 0;
    for (guint i = 1; i < sample->steps->len; i++)
        longest_s = fmax(longest_s, step_at(sample, i)->checkpoint_s);
    for (guint i = 1; i < sample->steps->len; i++) {
        const SampledStep *step = step_at(sample, i), *before = step - 1;
        Tally *tally = step->checkpoint_s > longest_s / 2 ? saving : plain;
        *tally =
            (Tally){tally->n_intervals + 1, tally->n_steps + step->number - before->number,
                    tally->time_s + step->time_s - before->time_s, tally->checkpoint_s + step->checkpoint_s};
    }
}

static bool estimate(const LongRunConfig *config, Price *price, GError **error)
{
    const Sample *sample = price->sample;
    Tally plain = {0}, saving = {0};
    tally_intervals(sample, &plain, &saving);
    const SampledStep *first = step_at(sample, 0), *last = step_at(sample, sample->steps->len - 1);
    double step_s = plain.n_steps > 0 ? plain.time_s / plain.n_steps
                                      : (saving.time_s - saving.checkpoint_s) / saving.n_steps;
    if (last->number <= first->number || !(step_s > 0))
        return error_bad_input(error,
                               "long_run: the program's steps must take time, and their numbers must rise");
    if (config->checkpoint_every && saving.n_intervals == 0)
        return error_bad_input(error,
                               "long_run: the program wrote no checkpoint between the %d steps of a sample; "
                               "make it write one early (for a "
                               "bundled workload, --checkpoint-every 2), or raise long_run.sample_steps",
                               config->sample_steps);
    double n_first_steps = first->number ? first->number : 1;
    price->times_s[ACTIVITY_STEP] = step_s;
    price->times_s[ACTIVITY_START] = fmax(0, first->time_s - n_first_steps * step_s);
    if (saving.n_intervals > 0)
        price->times_s[ACTIVITY_CHECKPOINT] =
            fmax(saving.checkpoint_s, saving.time_s - saving.n_steps * step_s) / saving.n_intervals;
    price->bytes_per_step = (last->sent_bytes - first->sent_bytes) / (last->number - first->number);
    price->n_sampled_steps = last->number - first->number + n_first_steps;
    return true;
}

/* The program starts again on the files of the last sample, and runs until it says that it resumes or ends a
 * step. */
static bool sample_reload(Prices *prices, const State *state, Price *price, GError **error)
{
    g_autoptr(Sample) again = sample_take(prices->sampler, state->specs, 1, true, error);
    if (!again)
        return false;
    if (again->ending != ENDING_FINISHED)
        return error_bad_input(error, "long_run: the program could not resume from its checkpoint: %s",
                               again->why);
    const SampledStep *first = step_at(price->sample, 0);
    bool only_resumed = !strchr(again->last_line, '=') && steps_tells_where_it_resumes(again->last_line);
    if (!only_resumed && step_at(again, 0)->number <= first->number)
        return error_bad_input(error, "long_run: the program wrote a checkpoint but did not resume from it; "
                                      "set long_run.checkpoint_every to 0");
    double work_s = only_resumed
                        ? 0
                        : (step_at(price->sample, 1)->number - first->number) * price->times_s[ACTIVITY_STEP];
    price->times_s[ACTIVITY_RELOAD] = fmax(0, again->end_s - work_s);
    return true;
}

static void credit_hits(const Prices *prices, const Condition *condition, double hits)
{
    if (hits > 0)
        record(prices->sampler->recorder,
               (Record){RECORD_FAULT_HITS, condition->index, prices->sampler->events->now_s, {hits}});
}

Price *prices_of_state(Prices *prices, GError **error)
{
    g_auto(State) state = present_state(prices);
    Price *price = g_hash_table_lookup(prices->states, state.description->str);
    if (price)
        return price;
    const Scenario *scenario = prices->sampler->scenario;
    price = g_new0(Price, 1);
    g_ptr_array_add(prices->all, price);
    g_hash_table_insert(prices->states, g_strdup(state.description->str), price);
    price->sample = sample_take(prices->sampler, state.specs, scenario->long_run.sample_steps, false, error);
    if (!price->sample)
        return NULL;
    for (guint i = 0; i < state.members->len; i++)
        credit_hits(prices, state.members->pdata[i], price->sample->hits[i]);
    if (price->sample->ending != ENDING_FINISHED)
        return price;
    bool may_reload = scenario->long_run.checkpoint_every && scenario->faults->len &&
                      scenario->recovery.policy == POLICY_RESTART;
    return estimate(&scenario->long_run, price, error) &&
                   (!may_reload || sample_reload(prices, &state, price, error))
               ? price
               : NULL;
}

/* A fault that outlasted a sample stands for all that last as long. */
static const Onset *find_onset(const Prices *prices, const char *description, double for_s)
{
    for (const GSList *item = g_hash_table_lookup(prices->onsets, description); item; item = item->next) {
        const Onset *onset = item->data;
        bool outlasts = isnan(for_s) || (for_s >= onset->sample->end_s - onset->strike_s &&
                                         onset->sample->ending != ENDING_HUNG);
        if (onset->is_brief ? for_s == onset->for_s : outlasts)
            return onset;
    }
    return NULL;
}

/* What the sample took beyond what the prices of the states before and after the strike explain. */
static bool find_delay(Prices *prices, Condition *condition, const Price *before, Onset *onset,
                       GError **error)
{
    condition->is_new = onset->is_brief;
    const Price *after = prices_of_state(prices, error);
    condition->is_new = true;
    if (!after)
        return false;
    const Price *pace = after->sample->ending == ENDING_FINISHED ? after : before;
    double expected_s = pace->sample->end_s +
                        (before->times_s[ACTIVITY_STEP] - pace->times_s[ACTIVITY_STEP]) / 2 +
                        before->times_s[ACTIVITY_START] - pace->times_s[ACTIVITY_START];
    onset->delay_s = fmax(0, onset->sample->end_s - expected_s);
    return true;
}

/* The fault strikes in the middle of the first step. */
static Onset *sample_onset(Prices *prices, State *state, Condition *condition, GError **error)
{
    const Price *before = prices_of_state(prices, error);
    if (!before)
        return NULL;
    g_autofree Onset *onset = g_new(Onset, 1);
    *onset = (Onset){.strike_s = before->times_s[ACTIVITY_START] + before->times_s[ACTIVITY_STEP] / 2,
                     .for_s = condition->spec->for_s};
    add_spec(state, condition, SAMPLE_START_S + onset->strike_s, onset->for_s);
    onset->sample = sample_take(prices->sampler, state->specs,
                                prices->sampler->scenario->long_run.sample_steps, false, error);
    if (!onset->sample)
        return NULL;
    onset->hits = onset->sample->hits[state->specs->len - 1];
    onset->is_brief = onset->strike_s + onset->for_s < onset->sample->end_s;
    bool is_priced =
        onset->sample->ending != ENDING_FINISHED || find_delay(prices, condition, before, onset, error);
    return is_priced ? g_steal_pointer(&onset) : NULL;
}

const Onset *prices_of_onset(Prices *prices, Condition *condition, GError **error)
{
    g_auto(State) state = present_state(prices);
    condition_describe(prices->conditions, condition, state.description);
    bool hits_ranks = condition->target.kind == PART_NODE || condition->target.kind == PART_RANK;
    const Onset *onset = hits_ranks ? find_onset(prices, condition->nature, condition->spec->for_s) : NULL;
    onset = onset ? onset : find_onset(prices, state.description->str, condition->spec->for_s);
    if (!onset) {
        Onset *fresh = sample_onset(prices, &state, condition, error);
        if (!fresh)
            return NULL;
        /* The loss of one node or rank is taken to end the job as that of any other does. */
        const char *key = hits_ranks && fresh->sample->ending != ENDING_FINISHED ? condition->nature
                                                                                 : state.description->str;
        g_hash_table_insert(prices->onsets, (char *)g_intern_string(key),
                            g_slist_prepend(g_hash_table_lookup(prices->onsets, key), fresh));
        onset = fresh;
    }
    credit_hits(prices, condition, onset->hits);
    return onset;
}
