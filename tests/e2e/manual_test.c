/* The manual says what the product does. */
#include "sim/base/paths.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(manual, .init = scratch_enter, .fini = scratch_leave);

#define DOCS SOURCE_DIR "/docs/"

static GMatchInfo *find_all(const char *pattern, const char *text)
{
    GMatchInfo *match;
    g_regex_match(g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL), text, 0, &match);
    return match;
}

static void assert_current(const char *topic, const char *page)
{
    cr_assert(
        g_str_equal(RUN_FAULTLINE("list", topic, "--markdown").out, read_file(g_strconcat(DOCS, page, NULL))),
        "run: build/bin/faultline list %s --markdown > docs/%s", topic, page);
}

Test(manual, the_references_are_those_of_the_parameter_tables)
{
    assert_current("keys", "scenario-keys.md");
    assert_current("faults", "fault-keys.md");
}

Test(manual, the_tutorial_gives_what_it_shows)
{
    g_setenv("PATH", g_strconcat(BUILD_DIR "/bin:", g_getenv("PATH"), NULL), true);
    Ran last = {0};
    for (GMatchInfo *block = find_all("^```(\\w+)\\n((?s).*?)^```$", read_file(DOCS "tutorial.md"));
         g_match_info_matches(block); g_match_info_next(block, NULL)) {
        char *language = g_match_info_fetch(block, 1), *text = g_match_info_fetch(block, 2);
        if (g_str_equal(language, "sh"))
            assert_status(last = RUN("sh", "-ec", text), 0);
        else if (g_str_equal(language, "text"))
            for (char **line = g_strsplit(text, "\n", -1); *line; line++)
                assert_contains(last.out, *line);
        else
            write_file(g_str_equal(language, "c") ? "fit.c" : "job.yaml", text);
    }
    cr_assert_eq(summary_number("crash", "metrics.loss"), summary_number("healthy", "metrics.loss"));
    CsvTable *runs = result_table("lengths", "runs.csv");
    cr_assert_eq(count_rows(runs, "attempts", "2"), 1);
    cr_assert_str_eq(csv_table_text(runs, find_row(runs, "attempts", "2"), "transport.stack"), "ucx");
}

static Ran run_with_option(char **words, const char *option)
{
    GStrvBuilder *argv = g_strv_builder_new();
    g_strv_builder_add(argv, FAULTLINE);
    for (words++; *words && !g_str_equal(*words, "--"); words++)
        g_strv_builder_add(argv, *words);
    g_strv_builder_add(argv, option);
    g_strv_builder_addv(argv, (const char **)words);
    return run_argv((const char *const *)g_strv_builder_end(argv));
}

/* A command reads its options in order, so it reaches a last --help only if it knows the others. A run checks
 * its whole scenario before it finds that it cannot write its results. */
static void check_command(const char *place, const char *command)
{
    char **words;
    cr_assert(g_shell_parse_argv(command, NULL, &words, NULL), "%s: %s", place, command);
    if (g_str_equal(words[1], "alone")) /* the rest is the program's */
        words[2] = NULL;
    Ran ran = run_with_option(words, "--help");
    cr_expect_eq(ran.status, 0, "%s: %s\n%s", place, command, ran.err);
    bool needs_own_input =
        g_regex_match_simple("(?<!/)\\b\\w+\\.yaml|\\b(DIR|SEED|FILE)\\b|\\.\\.\\.", command, 0, 0);
    if (!g_str_equal(words[1], "run") || !words[2] || needs_own_input)
        return;
    ran = run_with_option(words, "--out=train/out");
    cr_expect(strstr(ran.err, "cannot write in train/out"), "%s: %s\n%s", place, command, ran.err);
}

/* Returns how many it found, on lines of their own or between backticks. */
static int check_commands(const char *place, const char *text)
{
    GString *joined = g_string_new(text);
    g_string_replace(joined, "\\\n", "", 0);
    int count = 0;
    for (GMatchInfo *shown = find_all(
             "(?|^ *(?:\\$ )?(faultline [a-z].*?)(?: {3,}.*| [|>] .*)?$|`(faultline [a-z][^`\\n]*)`)",
             joined->str);
         g_match_info_matches(shown); g_match_info_next(shown, NULL)) {
        check_command(place, g_match_info_fetch(shown, 1));
        count++;
    }
    return count;
}

static void offer_what_commands_name(void)
{
    cr_assert_eq(symlink(TEST_PROGRAM("stepper"), "train"), 0);
    cr_assert_eq(symlink(SOURCE_DIR "/fault-models", "fault-models"), 0);
    cr_assert_eq(symlink(SOURCE_DIR "/results", "results"), 0);
    cr_assert_eq(symlink(BUILD_DIR, "build"), 0);
}

Test(manual, every_command_in_the_pages_is_understood)
{
    offer_what_commands_name();
    int count = check_commands("README.md", read_file(SOURCE_DIR "/README.md"));
    for (char **page = paths_list(DOCS, ".md"); *page; page++)
        if (!g_str_equal(*page, "tutorial"))
            count += check_commands(*page, read_file(g_strconcat(DOCS, *page, ".md", NULL)));
    cr_assert_gt(count, 40);
}

Test(manual, every_example_in_the_help_is_understood)
{
    offer_what_commands_name();
    int count = 0;
    for (GMatchInfo *row = find_all("^  ([a-z]+) ", RUN_FAULTLINE("--help").out); g_match_info_matches(row);
         g_match_info_next(row, NULL)) {
        char *name = g_match_info_fetch(row, 1);
        const char *examples = strstr(RUN_FAULTLINE(name, "--help").out, "Examples:\n");
        cr_assert_not_null(examples, "%s has no examples", name);
        count += check_commands(name, examples);
    }
    cr_assert_gt(count, 20);
}
