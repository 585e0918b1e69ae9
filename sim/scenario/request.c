#include "sim/scenario/request.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/scenario/yaml.h"

#include <string.h>

static const char *const preset_sections[] = {"platform", "transport", "collectives", NULL};

static GStrv split_words(const Doc *scalar, GError **error)
{
    GStrv words = NULL;
    if (!g_shell_parse_argv(scalar->text, NULL, &words, NULL))
        doc_refuse(scalar, error, "'%s' is empty or has a quotation mark that is never closed", scalar->text);
    return words;
}

static Doc *list_of(char **words, const Doc *source)
{
    Doc *list = doc_new(DOC_LIST, NULL, source);
    for (; *words; words++)
        doc_append(list, doc_new(DOC_SCALAR, *words, source));
    return list;
}

/* Turns "KIND key=value ..." into a map, in place. */
static bool spell_out_fault(Doc *fault, GError **error)
{
    g_auto(GStrv) words = split_words(fault, error);
    if (!words)
        return false;
    fault->kind = DOC_MAP;
    for (int i = 0; words[i]; i++) {
        g_auto(GStrv) pair = g_strsplit(words[i], "=", 2);
        bool is_pair = g_strv_length(pair) == 2;
        if (!is_pair && i > 0)
            return doc_refuse(fault, error, "'%s' is not of the form key=value", words[i]);
        const char *key = is_pair ? pair[0] : "kind";
        if (doc_get(fault, key))
            return doc_refuse(fault, error, "'%s' is given twice", key);
        doc_put(fault, key, doc_read_argument(is_pair ? pair[1] : words[i], fault));
    }
    return true;
}

static bool spell_out(Doc *root, GError **error)
{
    Doc *platform = doc_get(root, "platform");
    if (platform && platform->kind == DOC_SCALAR) {
        doc_put(platform, "preset", doc_new(DOC_SCALAR, platform->text, platform));
        platform->kind = DOC_MAP;
    }
    Doc *program = doc_get(root, "program");
    if (program && program->kind == DOC_SCALAR) {
        g_auto(GStrv) words = split_words(program, error);
        if (!words)
            return false;
        doc_put(root, "program", list_of(words, program));
    }
    Doc *faults = doc_get(root, "faults");
    if (faults && faults->kind != DOC_LIST && faults->kind != DOC_NULL)
        return doc_refuse(faults, error, "faults takes a list; start each fault with '- '");
    for (int i = 0; i < doc_length(faults); i++)
        if (doc_item(faults, i)->kind == DOC_SCALAR && !spell_out_fault(doc_item(faults, i), error))
            return false;
    return true;
}

static Doc *read_map(const char *path, GError **error)
{
    g_autoptr(Doc) root = doc_read_file(path, error);
    if (root && root->kind != DOC_MAP) {
        doc_refuse(root, error, "expected lines of the form 'key: value'");
        return NULL;
    }
    if (root && !doc_length(root)) {
        error_bad_input(error, "%s holds no keys", path);
        return NULL;
    }
    return g_steal_pointer(&root);
}

static Doc *read_platform_file(const char *path, GError **error)
{
    g_autoptr(Doc) root = read_map(path, error);
    if (root && !doc_get(root, "platform")) {
        doc_refuse(root, error, "a platform file needs a 'platform:' section");
        return NULL;
    }
    for (int i = 0; i < doc_length(root); i++) {
        const Doc *section = doc_item(root, i);
        bool is_known = g_strv_contains(preset_sections, section->key);
        if (is_known && section->kind == DOC_MAP)
            continue;
        if (is_known)
            error_bad_input(error, "in a platform file, %s takes keys and values", section->key);
        else
            error_unknown(error, "platform file section", section->key, preset_sections);
        doc_blame(&(Doc){.origin = section->key_origin}, error);
        return NULL;
    }
    return g_steal_pointer(&root);
}

/* The sections that a preset's name, a platform file or a fabric's file stands for. */
static Doc *read_preset(const Doc *name, GError **error)
{
    if (name->kind != DOC_SCALAR) {
        doc_refuse(name, error, "expected the name of a platform, or a file");
        return NULL;
    }
    g_autofree char *bundled = paths_installed("share/faultline/platforms/%s.yaml", name->text);
    if (!strchr(name->text, '/') && g_file_test(bundled, G_FILE_TEST_EXISTS))
        return read_platform_file(bundled, error);
    g_autofree char *path = doc_path(name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *folder = paths_installed("share/faultline/platforms");
        g_auto(GStrv) presets = paths_list(folder, ".yaml");
        if (strpbrk(name->text, "/."))
            error_bad_input(error, "there is no platform file %s", path);
        else
            error_unknown(error, "platform", name->text, (const char *const *)presets);
        doc_blame(name, error);
        return NULL;
    }
    if (g_str_has_suffix(path, ".yaml") || g_str_has_suffix(path, ".yml"))
        return read_platform_file(path, error);
    Doc *root = doc_new(DOC_MAP, NULL, name);
    doc_put_path(root, "platform.file", doc_new(DOC_SCALAR, path, name), NULL);
    return root;
}

/* A platform named on the command line wins over what the scenario's own section says of the same things. */
static bool choose_platform(Doc *root, const Doc *name, GError **error)
{
    g_autoptr(Doc) preset = read_preset(name, error);
    if (!preset)
        return false;
    Doc *section = doc_get(root, "platform");
    const Doc *chosen = doc_get(preset, "platform");
    for (int i = 0; i < doc_length(chosen); i++)
        doc_remove(section, doc_item(chosen, i)->key);
    doc_remove(section, "tree");
    doc_remove(section, "file");
    return doc_put_path(root, "platform.preset", doc_copy(name), error);
}

static bool merge_preset(Doc *root, GError **error)
{
    const Doc *name = doc_get(doc_get(root, "platform"), "preset");
    if (!name)
        return true;
    g_autoptr(Doc) preset = read_preset(name, error);
    for (int i = 0; i < doc_length(preset); i++) {
        const Doc *defaults = doc_item(preset, i);
        Doc *section = doc_get(root, defaults->key);
        if (!section || section->kind == DOC_NULL)
            section = doc_put(root, defaults->key, doc_new(DOC_MAP, NULL, defaults));
        for (int j = 0; section->kind == DOC_MAP && j < doc_length(defaults); j++)
            if (!doc_get(section, doc_item(defaults, j)->key))
                doc_append(section, doc_copy(doc_item(defaults, j)));
    }
    return preset != NULL;
}

static bool apply(Doc *root, const char *key, const char *text, const char *origin, GError **error)
{
    if (!text)
        return true;
    g_autoptr(Doc) value = doc_read_argument(text, &(Doc){.origin = (char *)origin});
    if (strcmp(key, "platform") == 0 && value->kind == DOC_SCALAR)
        return choose_platform(root, value, error);
    return doc_put_path(root, key, g_steal_pointer(&value), error) && spell_out(root, error);
}

static bool apply_setting(Doc *root, const char *setting, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(setting, "=", 2);
    if (g_strv_length(pair) != 2 || !*g_strstrip(pair[0]))
        return error_bad_input(error, "--set %s: expected dotted.key=value", setting);
    g_autofree char *origin = g_strconcat("--set ", pair[0], NULL);
    return apply(root, pair[0], pair[1], origin, error);
}

static bool add_faults(Doc *root, char **texts, GError **error)
{
    for (; texts && *texts; texts++) {
        g_autofree char *origin = g_strdup_printf("--fault '%s'", *texts);
        g_autofree char *key = g_strdup_printf("faults.%d", doc_length(doc_get(root, "faults")));
        if (!doc_put_path(root, key, doc_read_argument(*texts, &(Doc){.origin = origin}), error))
            return false;
    }
    return spell_out(root, error);
}

static bool changes_program(const ScenarioRequest *request)
{
    for (char **setting = request->settings; setting && *setting; setting++)
        if (g_str_has_prefix(*setting, "program"))
            return true;
    return request->program && *request->program;
}

Doc *request_merge(const ScenarioRequest *request, GError **error)
{
    g_autoptr(Doc) root = request->file ? read_map(request->file, error) : doc_new(DOC_MAP, NULL, NULL);
    if (!root || !spell_out(root, error))
        return NULL;
    /* Other arguments mean other work, which the file's profile would silently replace with the old. */
    if (changes_program(request))
        doc_remove(root, "profile");
    if (request->program && *request->program)
        doc_put(root, "program", list_of(request->program, NULL));
    if (!apply(root, "platform", request->platform, "--platform", error) ||
        !apply(root, "ranks", request->ranks, "-n", error) ||
        !apply(root, "seed", request->seed, "--seed", error) || !add_faults(root, request->faults, error))
        return NULL;
    for (char **setting = request->settings; setting && *setting; setting++)
        if (!apply_setting(root, *setting, error))
            return NULL;
    return merge_preset(root, error) ? g_steal_pointer(&root) : NULL;
}
