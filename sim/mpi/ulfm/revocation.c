/* A reliable broadcast over a binomial graph (Bouteiller, Bosilca and Dongarra, 2015): a member that first
 * hears of the revocation passes it on to those 1, 2, 4... places after it, or to the next that is not known
 * to have failed. */
#include "sim/mpi/ulfm/revocation.h"

#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/ulfm/notice.h"

typedef struct {
    Courier courier;
    int n_reached;
} Revocation;

static GSList *spreading; /* of Revocation */

static void pass_on(Revocation *revocation, int member)
{
    const Team *team = revocation->courier.team;
    for (int distance = 1; distance < team->size; distance *= 2) {
        int next = (member + distance) % team->size;
        while (next != member && failures_include(team->members[next]))
            next = (next + 1) % team->size;
        if (next != member)
            notice_send(&revocation->courier, member, next, 0);
    }
}

static void stop_spreading(Revocation *revocation)
{
    spreading = g_slist_remove(spreading, revocation);
    courier_unref(&revocation->courier);
}

static void reach(Courier *courier, int member, int content G_GNUC_UNUSED)
{
    Revocation *revocation = (Revocation *)courier;
    Health *health = failures_of(courier->team);
    if (health->members[member].revoked)
        return;
    health->members[member].revoked = true;
    failures_alert(&world.ranks[courier->team->members[member]]);
    pass_on(revocation, member);
    if (++revocation->n_reached == courier->team->size)
        stop_spreading(revocation);
}

static bool has_reached_every_survivor(const Revocation *revocation)
{
    Team *team = revocation->courier.team;
    for (int member = 0; member < team->size; member++)
        if (!failures_of(team)->members[member].revoked && !failures_include(team->members[member]))
            return false;
    return true;
}

/* The dead may have been the only way to some member, so whoever comes before one tries again. */
static void bypass_the_dead(void)
{
    g_autoptr(GSList) revocations = g_slist_copy(spreading);
    for (const GSList *item = revocations; item; item = item->next) {
        Revocation *revocation = item->data;
        if (has_reached_every_survivor(revocation)) {
            stop_spreading(revocation);
            continue;
        }
        const Team *team = revocation->courier.team;
        const Health *health = failures_of(revocation->courier.team);
        for (int member = 0; member < team->size; member++)
            if (health->members[member].revoked && failures_include(team->members[(member + 1) % team->size]))
                pass_on(revocation, member);
    }
}

static int compare_team(const void *revocation, const void *team)
{
    return ((const Courier *)revocation)->team != team;
}

void revocation_start(Comm *comm)
{
    if (failures_of(comm->team)->members[comm->rank].revoked)
        return;
    GSList *item = g_slist_find_custom(spreading, comm->team, compare_team);
    if (!item) {
        item = spreading =
            g_slist_prepend(spreading, courier_new(&(Courier){comm->team, reach}, sizeof(Revocation)));
        g_autofree char *who = g_strdup_printf("rank%d", comm->owner->index);
        record_event(world.recorder, world_now_s(), "revoke", who, "a communicator of %d ranks",
                     comm->team->size);
        failures_listen(bypass_the_dead);
    }
    reach(item->data, comm->rank, 0);
}
