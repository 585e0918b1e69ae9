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

static void print_params(const char *section, const Param *params)
{
    for (const Param *param = params; param && param->key; param++) {
        g_autofree char *key = section ? g_strjoin(".", section, param->key, NULL) : g_strdup(param->key);
        g_autofree char *type = param->type == PARAM_CHOICE ? g_strjoinv("|", (char **)param->choices)
                                                            : g_strdup(type_names[param->type]);
        printf("    %-26s %s (%s%s%s)\n", key, param->help, type,
               param->required   ? "; required"
               : param->fallback ? "; default "
                                 : "",
               param->fallback ? param->fallback : "");
    }
}

static void list_keys(void)
{
    for (const Section *section = scenario_sections; section->params; section++)
        print_params(section->name, section->params);
    puts("\n'faultline list faults' shows the keys of each entry of `faults`.");
}

static void list_faults(void)
{
    static const char *const targets[PART_KIND_COUNT] = {
        [PART_FABRIC] = "none (all)", [PART_LINK] = "link", [PART_SWITCH] = "switch",
        [PART_NODE] = "node",         [PART_HCA] = "hca",   [PART_RANK] = "rank"};
    for (const FaultModel *const *model = fault_models(); *model; model++) {
        printf("%s\n    %s\n    %-26s", (*model)->name, (*model)->help, "targets:");
        for (int kind = 0, count = 0; kind < PART_KIND_COUNT; kind++)
            if ((*model)->targets & TARGET(kind))
                printf("%s %s", count++ ? "," : "", targets[kind]);
        putchar('\n');
        print_params(NULL, (*model)->params);
        putchar('\n');
    }
    puts("Every fault");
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
} topics[] = {{"faults", list_faults},
              {"platforms", list_platforms},
              {"collectives", list_collectives},
              {"workloads", list_workloads},
              {"keys", list_keys}};

static int run(int argc, char **argv, GError **error)
{
    if (!command_parse(&list_command, NULL, NULL, &argc, &argv, error))
        return 0;
    if (argc != 2)
        return error_bad_input(error, "name one of %s", list_command.arguments);
    const char *names[G_N_ELEMENTS(topics) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        names[i] = topics[i].name;
        if (strcmp(names[i], argv[1]) == 0) {
            topics[i].print();
            return 0;
        }
    }
    return error_unknown(error, "list", argv[1], names);
}

const Command list_command = {"list", "faults|platforms|collectives|workloads|keys",
                              "Show what a scenario can hold",
                              "  faultline list faults\n"
                              "  faultline list keys\n",
                              run};
