#include "sim/study/space.h"

#include "fault-models/keys.h"
#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/study/range.h"

#include <string.h>

typedef struct {
    const Param *param;
    GStrv values; /* NULL for a range */
    guint n_values;
    Range range;
} OpenKey;

typedef struct {
    GString *fixed;
    OpenKey open[MOST_OPEN_KEYS];
    int n_open;
} Template;

struct Space {
    GPtrArray *templates;
};

static const char *const position_keys[] = {"at", "step", "nth", "caller", "hop", "element", NULL};

static void template_free(void *data)
{
    Template *template = data;
    g_string_free(template->fixed, TRUE);
    for (int i = 0; i < template->n_open; i++)
        g_strfreev(template->open[i].values);
    g_free(template);
}

/* PART_FABRIC for a key that names no part. */
static PartKind part_kind_of(const Param *param)
{
    for (PartKind kind = PART_LINK; kind < PART_KIND_COUNT; kind++)
        if (param == params_find(fault_spec_params, param->key) &&
            param->offset == offsetof(FaultSpec, target_names) + kind * sizeof(char *))
            return kind;
    return PART_FABRIC;
}

static bool matches(const char *pattern, PartKind kind, const char *name)
{
    g_auto(GStrv) ends = g_strsplit(name, ":", 2);
    g_autofree char *reversed =
        kind == PART_LINK && ends[1] ? g_strjoin(":", ends[1], ends[0], NULL) : g_strdup(name);
    return g_pattern_match_simple(pattern, name) || g_pattern_match_simple(pattern, reversed);
}

static GStrv parts_matching(const PartNames *names, PartKind kind, const char *pattern, GError **error)
{
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    int count = kind == PART_RANK ? names->n_ranks : names->count(names->self, kind);
    for (int i = 0; i < count; i++) {
        g_autofree char *name =
            kind == PART_RANK ? g_strdup_printf("%d", i) : names->name(names->self, (Part){kind, i});
        if (matches(pattern, kind, name))
            g_strv_builder_add(found, name);
    }
    g_auto(GStrv) parts = g_strv_builder_end(found);
    return *parts || error_bad_input(error, "'%s' matches no part of the platform", pattern)
               ? g_steal_pointer(&parts)
               : NULL;
}

static bool add_key(Template *template, const FaultModel *model, const char *word, const PartNames *names,
                    GError **error)
{
    g_auto(GStrv) pair = g_strsplit(word, "=", 2);
    if (g_strv_length(pair) != 2)
        return error_bad_input(error, "'%s' is not of the form key=value", word);
    const char *value = pair[1];
    const Param *param = params_find(fault_spec_params, pair[0]);
    param = param ? param : params_find(model->params, pair[0]);
    bool is_pattern = param && part_kind_of(param) != PART_FABRIC && strpbrk(value, "*?");
    bool is_range = param && param->type != PARAM_PATH && strstr(value, "..");
    /* A key that is unknown is explained when the first scenario is checked. */
    if (!param || !(is_pattern || is_range || strchr(value, '|'))) {
        fault_keys_append(template->fixed, pair[0], value);
        return true;
    }
    if (template->n_open == MOST_OPEN_KEYS)
        return error_bad_input(error, "at most %d keys of a fault can be left open", MOST_OPEN_KEYS);
    OpenKey *open = &template->open[template->n_open++];
    open->param = param;
    if (is_range)
        return range_parse(part_kind_of(param) == PART_RANK ? &(Param){param->key, PARAM_INT} : param, value,
                           &open->range, error);
    open->values =
        is_pattern ? parts_matching(names, part_kind_of(param), value, error) : g_strsplit(value, "|", -1);
    open->n_values = open->values ? g_strv_length(open->values) : 0;
    return open->values != NULL;
}

static bool add_template(Space *space, const char *text, const PartNames *names, GError **error)
{
    g_auto(GStrv) words = NULL;
    FaultSpec *spec = g_shell_parse_argv(text, NULL, &words, error) ? fault_spec_new(words[0], error) : NULL;
    if (!spec)
        return false;
    const FaultModel *model = spec->model;
    fault_spec_free(spec);
    Template *template = g_new0(Template, 1);
    template->fixed = g_string_new(model->name);
    g_ptr_array_add(space->templates, template);
    for (char **word = words + 1; *word; word++)
        if (!add_key(template, model, *word, names, error))
            return false;
    return true;
}

Space *space_new(const char *const *templates, const Scenario *scenario, GError **error)
{
    Platform *platform = platform_new(&scenario->platform, scenario->ranks, scenario->seed, error);
    if (!platform)
        return NULL;
    PartNames names = scenario_part_names(scenario, platform);
    g_autoptr(Space) space = g_new(Space, 1);
    space->templates = g_ptr_array_new_with_free_func(template_free);
    while (*templates && add_template(space, *templates, &names, error))
        templates++;
    platform_free(platform);
    if (*templates)
        g_prefix_error(error, "--try '%s': ", *templates);
    return *templates ? NULL : g_steal_pointer(&space);
}

void space_free(Space *space)
{
    g_ptr_array_unref(space->templates);
    g_free(space);
}

GStrv space_default_templates(double healthy_s)
{
    static const char *const faults[] = {"link-down link=*", "latency-spike link=* add=1us..10ms",
                                         "link-degrade link=* width=2x|1x",
                                         "straggler node=* slowdown=1.05..4"};
    NumberText end = number_format_digits(healthy_s, 3), moment = number_format_digits(healthy_s / 1000, 3);
    GStrv templates = g_new0(char *, G_N_ELEMENTS(faults) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        templates[i] =
            g_strdup_printf("%s at=0s..%ss for=%ss..%ss", faults[i], end.text, moment.text, end.text);
    return templates;
}

Choice space_draw(const Space *space, gsl_rng *random)
{
    Choice choice = {(int)gsl_rng_uniform_int(random, space->templates->len)};
    choice.n_open = ((Template *)space->templates->pdata[choice.template])->n_open;
    for (int i = 0; i < choice.n_open; i++)
        choice.shares[i] = gsl_rng_uniform_pos(random);
    return choice;
}

bool space_is_severity(const Space *space, const Choice *choice, int key)
{
    const OpenKey *open = &((Template *)space->templates->pdata[choice->template])->open[key];
    return !open->values && part_kind_of(open->param) == PART_FABRIC &&
           !g_strv_contains(position_keys, open->param->key);
}

char *space_text(const Space *space, const Choice *choice)
{
    const Template *template = space->templates->pdata[choice->template];
    GString *text = g_string_new(template->fixed->str);
    for (int i = 0; i < template->n_open; i++) {
        const OpenKey *open = &template->open[i];
        double share = choice->shares[i];
        g_autofree char *value =
            open->values ? g_strdup(open->values[MIN((guint)(share * open->n_values), open->n_values - 1)])
                         : range_at(&open->range, share);
        fault_keys_append(text, open->param->key, value);
    }
    return g_string_free(text, FALSE);
}
