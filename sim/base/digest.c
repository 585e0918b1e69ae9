#include "sim/base/digest.h"

#include <glib.h>

bool digests_differ(const char *a, const char *b)
{
    g_auto(GStrv) ours = g_strsplit(a ? a : "", " ", -1);
    g_auto(GStrv) theirs = g_strsplit(b ? b : "", " ", -1);
    for (char **word = ours; *word; word++)
        for (char **other = theirs; *other; other++)
            if (strncmp(*word, *other, strcspn(*word, "=") + 1) == 0 && !g_str_equal(*word, *other))
                return true;
    return false;
}
