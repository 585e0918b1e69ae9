#include "sim/transport/stalls.h"

void stalls_begin(Stalls *stalls, double now_s, char *link, int from, int to, const char *why)
{
    stalls->n_begun++;
    if (stalls->n_stalled++) {
        g_free(link);
        return;
    }
    *stalls = (Stalls){stalls->recorder, .n_stalled = 1, .since_s = now_s, .link = link,
                       .n_begun = stalls->n_begun};
    record_event(stalls->recorder, now_s, "stall", link, "rank %d to rank %d: %s", from, to, why);
}

void stalls_retry(Stalls *stalls, double now_s, int timeouts, int retry_cnt)
{
    if (timeouts <= stalls->most_timeouts)
        return;
    stalls->most_timeouts = timeouts;
    record_event(stalls->recorder, now_s, "retry", stalls->link, "retry %d of %d; %d stalled", timeouts,
                 retry_cnt, stalls->n_stalled);
}

void stalls_end(Stalls *stalls, double now_s, bool resumed)
{
    stalls->n_resumed += resumed;
    stalls->any_failed |= !resumed;
    if (--stalls->n_stalled)
        return;
    if (!stalls->any_failed)
        record_event(stalls->recorder, now_s, "resume", stalls->link, "%d resumed after %.6g s",
                     stalls->n_resumed, now_s - stalls->since_s);
    g_clear_pointer(&stalls->link, g_free);
}
