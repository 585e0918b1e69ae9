#include "sim/base/error.h"
#include "sim/cli/command.h"
#include "sim/job/folder.h"
#include "sim/report/report.h"
#include "sim/teaching/mystery.h"

#include <stdio.h>

static int hand_out(int seed, const char *out, GError **error)
{
    g_autofree char *folder = out ? g_strdup(out) : folder_make_default("mystery", error);
    if (!folder || !mystery_hand_out(seed, folder, error) || !report_write(folder, error))
        return 0;
    g_auto(GStrv) kinds = mystery_kinds();
    g_autofree char *list = g_strjoinv(", ", kinds);
    g_autofree char *quoted = g_shell_quote(folder);
    printf("Mystery %d: one fault struck a job on 16 nodes. Which, and where?\nIt is one of: %s.\n\n"
           "The evidence is in %s; start with report.html. Then:\n  faultline mystery %s --answer 'KIND "
           "TARGET'\n",
           seed, list, folder, quoted);
    return 0;
}

static int judge(const char *folder, const char *answer, GError **error)
{
    int seed;
    if (!mystery_read_seed(folder, &seed, error))
        return 0;
    Mystery mystery = mystery_of(seed);
    bool is_kind_right = true, is_target_right = true;
    if (answer && !mystery_check(&mystery, answer, &is_kind_right, &is_target_right, error))
        return 0;
    if (is_kind_right && is_target_right)
        printf("%sThe fault was: %s\n", answer ? "Right. " : "", mystery.fault);
    else
        puts(is_kind_right     ? "The kind is right, but not the target."
             : is_target_right ? "The target is right, but not the kind."
                               : "Neither the kind nor the target is right.");
    return !(is_kind_right && is_target_right);
}

static int run(int argc, char **argv, GError **error)
{
    int seed = 1;
    g_autofree char *out = NULL;
    g_autofree char *answer = NULL;
    gboolean reveals = FALSE;
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Which mystery to hand out (default: 1)", "N"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The folder for it", "DIR"},
        {"answer", 0, 0, G_OPTION_ARG_FILENAME, &answer, "Check this answer to the mystery in DIR",
         "'KIND TARGET'"},
        {"reveal", 0, 0, G_OPTION_ARG_NONE, &reveals, "Print the fault hidden in DIR", NULL},
        {0}};
    if (!command_parse(&mystery_command, entries, NULL, &argc, &argv, error))
        return 0;
    if (argc == 1 && !answer && !reveals)
        return hand_out(seed, out, error);
    if (argc != 2 || !answer == !reveals)
        return error_bad_input(error, "name one mystery's folder, with either --answer or --reveal");
    return judge(argv[1], answer, error);
}

const Command mystery_command = {"mystery", "[DIR]", "Hand out a run with a hidden fault, or check an answer",
                                 "  faultline mystery --seed 7 --out case7\n"
                                 "  faultline mystery case7 --answer 'straggler node5'\n\n"
                                 "Exit status: 1 if the answer is wrong.\n",
                                 run};
