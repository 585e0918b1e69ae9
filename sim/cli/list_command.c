#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/cli/command.h"
#include "sim/scenario/scenario.h"

#include <stdio.h>
#include <string.h>

static const char *const type_names[] = {
    [PARAM_FLAG] = "true|false", [PARAM_INT] = "integer", [PARAM_REAL] = "number", [PARAM_TIME] = "time",
    [PARAM_BYTES] = "size",      [PARAM_RATE] = "rate",   [PARAM_TEXT] = "text",   [PARAM_PATH] = "path",
    [PARAM_LIST] = "list",       [PARAM_MAP] = "map",
};

static gboolean as_markdown;

static void print_table_row(const char *key, const char *type, const Param *param)
{
    g_autoptr(GString) row = g_string_new(NULL);
    g_string_printf(row, "`%s`\t%s\t", key, type);
    if (param->fallback)
        g_string_append_printf(row, "`%s`", param->fallback);
    g_string_append_printf(row, "%s\t%s", param->required ? "required" : "", param->help);
    g_string_replace(row, "|", "\\|", 0);
    g_string_replace(row, "\t", " | ", 0);
    printf("| %s |\n", row->str);
}

static void begin_table(const Param *params)
{
    if (as_markdown && params && params->key)
        puts("\n| Key | Takes | Default | Meaning |\n|---|---|---|---|");
}

static void print_params(const char *section, const Param *params)
{
    for (const Param *param = params; param && param->key; param++) {
        g_autofree char *key = section ? g_strjoin(".", section, param->key, NULL) : g_strdup(param->key);
        g_autofree char *type = param->type == PARAM_CHOICE ? g_strjoinv("|", (char **)param->choices)
                                                            : g_strdup(type_names[param->type]);
        if (as_markdown) {
            print_table_row(key, type, param);
            continue;
        }
        printf("    %-26s %s (%s%s%s)\n", key, param->help, type,
               param->required   ? "; required"
               : param->fallback ? "; default "
                                 : "",
               param->fallback ? param->fallback : "");
    }
}

static void list_keys(void)
{
    if (as_markdown)
        puts("# Scenario keys\n\nMade by `faultline list keys --markdown`. [Scenarios](scenarios.md) "
             "explains the "
             "file and its units.\nEach entry of `faults` takes [its own keys](fault-keys.md).");
    for (const Section *section = scenario_sections; section->params; section++) {
        if (as_markdown &&
            (section == scenario_sections || g_strcmp0(section->name, section[-1].name) != 0)) {
            printf("\n## %s\n", section->name ? section->name : "At the top");
            begin_table(section->params);
        }
        print_params(section->name, section->params);
    }
    if (!as_markdown)
        puts("\n'faultline list faults' shows the keys of each entry of `faults`.");
}

static void print_fault(const FaultModel *model)
{
    static const char *const targets[PART_KIND_COUNT] = {
        [PART_FABRIC] = "none (all)", [PART_LINK] = "link", [PART_SWITCH] = "switch",
        [PART_NODE] = "node",         [PART_HCA] = "hca",   [PART_RANK] = "rank"};
    if (as_markdown)
        printf("## %s\n\n%s. Targets:", model->name, model->help);
    else
        printf("%s\n    %s\n    %-26s", model->name, model->help, "targets:");
    for (int kind = 0, count = 0; kind < PART_KIND_COUNT; kind++)
        if (model->targets & TARGET(kind))
            printf("%s %s", count++ ? "," : "", targets[kind]);
    puts(as_markdown ? "." : "");
    begin_table(model->params);
    print_params(NULL, model->params);
    putchar('\n');
}

static void list_faults(void)
{
    if (as_markdown)
        puts("# Fault keys\n\nMade by `faultline list faults --markdown`. Each kind also takes the keys of "
             "[every "
             "fault](#every-fault).\nThe models are in [network faults](network-faults.md) and [faults of "
             "nodes, ranks and MPI calls](faults.md).\n");
    for (const FaultModel *const *model = fault_models(); *model; model++)
        print_fault(*model);
    puts(as_markdown ? "## Every fault" : "Every fault");
    begin_table(fault_spec_params);
    print_params(NULL, fault_spec_params);
}

static void list_collectives(void)
{
    for (Operation operation = 0; operation < COLL_COUNT; operation++) {
        puts(operation_name(operation));
        for (const Algorithm *const *algorithm = operation_algorithms(operation); *algorithm; algorithm++)
            printf("    %-26s %s\n", (*algorithm)->name, (*algorithm)->help);
    }
    putchar('\n');
    print_params("collectives", (Param[]){*params_find(collectives_params, "selector"), {0}});
}

/* Each with the first line of the file that describes it. */
static void list_files(const char *folder, const char *suffix, const char *descriptions,
                       const char *description_suffix)
{
    g_autofree char *path = paths_installed("%s", folder);
    g_auto(GStrv) names = paths_list(path, suffix);
    for (char **name = names; *name; name++) {
        g_autofree char *description = paths_installed("%s/%s%s", descriptions, *name, description_suffix);
        g_autofree char *text = NULL;
        if (!g_file_get_contents(description, &text, NULL, NULL))
            continue;
        const char *line = text + strspn(text, "# ");
        printf("%-22s %.*s\n", *name, (int)strcspn(line, "\n"), line);
    }
}

static void list_platforms(void)
{
    list_files("share/faultline/platforms", ".yaml", "share/faultline/platforms", ".yaml");
}

static void list_workloads(void)
{
    list_files("lib/faultline/workloads", "", "share/faultline/workloads", "/description.txt");
}

static const struct {
    const char *name;
    void (*print)(void);
    bool has_markdown;
} topics[] = {{"faults", list_faults, true},
              {"platforms", list_platforms},
              {"collectives", list_collectives},
              {"workloads", list_workloads},
              {"keys", list_keys, true}};

static int run(int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {{"markdown", 0, 0, G_OPTION_ARG_NONE, &as_markdown,
                                     "Print faults or keys as a page of the manual", NULL},
                                    {0}};
    if (!command_parse(&list_command, entries, NULL, &argc, &argv, error))
        return 0;
    if (argc != 2)
        return error_bad_input(error, "name one of %s", list_command.arguments);
    const char *names[G_N_ELEMENTS(topics) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        names[i] = topics[i].name;
        if (strcmp(names[i], argv[1]) != 0)
            continue;
        if (as_markdown && !topics[i].has_markdown)
            return error_bad_input(error, "--markdown goes only with faults or keys");
        topics[i].print();
        return 0;
    }
    return error_unknown(error, "list", argv[1], names);
}

const Command list_command = {"list", "faults|platforms|collectives|workloads|keys",
                              "Show what a scenario can hold",
                              "  faultline list faults\n"
                              "  faultline list keys\n",
                              run};
