/* Making and asking about groups. */
#include "sim/mpi/comm/group.h"
#include "sim/mpi/comm/local.h"

static int check(bool has_groups, bool has_arguments)
{
    if (!has_groups)
        return MPI_ERR_GROUP;
    return has_arguments ? MPI_SUCCESS : MPI_ERR_ARG;
}

EXPORTED int MPI_Group_size(MPI_Group handle, int *size)
{
    const Group *group = group_of(handle);
    if (group && size)
        *size = group->team->size;
    return CALL_RESULT(check(group, size));
}

EXPORTED int MPI_Group_rank(MPI_Group handle, int *rank)
{
    const Group *group = group_of(handle);
    if (group && rank)
        *rank = group->rank;
    return CALL_RESULT(check(group, rank));
}

EXPORTED int MPI_Group_free(MPI_Group *handle)
{
    return CALL_RESULT(group_free(handle));
}

EXPORTED int MPI_Group_compare(MPI_Group first_handle, MPI_Group second_handle, int *result)
{
    const Group *first = group_of(first_handle), *second = group_of(second_handle);
    if (first && second && result)
        *result = team_compare(first->team, second->team);
    return CALL_RESULT(check(first && second, result));
}

EXPORTED int MPI_Group_translate_ranks(MPI_Group from_handle, int count, const int *ranks,
                                       MPI_Group to_handle, int *translated)
{
    const Group *from = group_of(from_handle), *to = group_of(to_handle);
    if (!from || !to || count < 0 || (count > 0 && (!ranks || !translated)))
        return CALL_RESULT(check(from && to, false));
    for (int i = 0; i < count; i++) {
        if (ranks[i] != MPI_PROC_NULL && (ranks[i] < 0 || ranks[i] >= from->team->size))
            return CALL_RESULT(MPI_ERR_RANK);
        translated[i] =
            ranks[i] == MPI_PROC_NULL ? MPI_PROC_NULL : team_find(to->team, from->team->members[ranks[i]]);
    }
    return MPI_SUCCESS;
}

/* Copies the members of `team` that are, or are not, in `other`, and says how many. */
static int filter(int *kept, const Team *team, const Team *other, bool is_in_other)
{
    int count = 0;
    for (int i = 0; i < team->size; i++)
        if ((team_find(other, team->members[i]) != MPI_UNDEFINED) == is_in_other)
            kept[count++] = team->members[i];
    return count;
}

typedef enum { UNION, INTERSECTION, DIFFERENCE } SetOperation;

static int combine(MPI_Group first_handle, MPI_Group second_handle, SetOperation operation, MPI_Group *out)
{
    const Group *first = group_of(first_handle), *second = group_of(second_handle);
    if (!first || !second || !out)
        return check(first && second, false);
    int *members = g_new(int, first->team->size + second->team->size);
    int size = filter(members, first->team, operation == UNION ? first->team : second->team,
                      operation != DIFFERENCE);
    if (operation == UNION)
        size += filter(members + size, second->team, first->team, false);
    *out = group_new(g_renew(int, members, size), size);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Group_union(MPI_Group first, MPI_Group second, MPI_Group *out)
{
    return CALL_RESULT(combine(first, second, UNION, out));
}

EXPORTED int MPI_Group_intersection(MPI_Group first, MPI_Group second, MPI_Group *out)
{
    return CALL_RESULT(combine(first, second, INTERSECTION, out));
}

EXPORTED int MPI_Group_difference(MPI_Group first, MPI_Group second, MPI_Group *out)
{
    return CALL_RESULT(combine(first, second, DIFFERENCE, out));
}

static int include(MPI_Group handle, int count, const int *ranks, MPI_Group *out)
{
    const Group *group = group_of(handle);
    if (!group || !out || count < 0 || (count > 0 && !ranks))
        return check(group, false);
    for (int i = 0; i < count; i++)
        if (ranks[i] < 0 || ranks[i] >= group->team->size)
            return MPI_ERR_RANK;
    int *members = g_new(int, count);
    for (int i = 0; i < count; i++)
        members[i] = group->team->members[ranks[i]];
    *out = group_new(members, count);
    const Team *made = group_of(*out)->team;
    for (int i = 0; i < count; i++) {
        bool is_repeated = team_find(made, made->members[i]) != i;
        if (is_repeated) {
            group_free(out);
            return MPI_ERR_RANK;
        }
    }
    return MPI_SUCCESS;
}

static int include_ranges(MPI_Group handle, int count, int ranges[][3], MPI_Group *out)
{
    const Group *group = group_of(handle);
    if (!group || count < 0 || (count > 0 && !ranges))
        return check(group, false);
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(int));
    for (int i = 0; i < count; i++) {
        long long first = ranges[i][0], last = ranges[i][1], stride = ranges[i][2];
        if (stride == 0 || (last - first) * stride < 0)
            return MPI_ERR_ARG;
        for (long long k = 0; k <= (last - first) / stride; k++) {
            if (ranks->len == (guint)group->team->size)
                return MPI_ERR_RANK;
            g_array_append_vals(ranks, &(int){(int)(first + k * stride)}, 1);
        }
    }
    return include(handle, (int)ranks->len, (int *)(void *)ranks->data, out);
}

/* Turns the group that was just included into the rest. */
static int complement(MPI_Group whole, int error, MPI_Group *out)
{
    if (error)
        return error;
    MPI_Group part = *out;
    combine(whole, part, DIFFERENCE, out);
    return group_free(&part);
}

EXPORTED int MPI_Group_incl(MPI_Group handle, int count, const int *ranks, MPI_Group *out)
{
    return CALL_RESULT(include(handle, count, ranks, out));
}

EXPORTED int MPI_Group_excl(MPI_Group handle, int count, const int *ranks, MPI_Group *out)
{
    return CALL_RESULT(complement(handle, include(handle, count, ranks, out), out));
}

EXPORTED int MPI_Group_range_incl(MPI_Group handle, int count, int ranges[][3], MPI_Group *out)
{
    return CALL_RESULT(include_ranges(handle, count, ranges, out));
}

EXPORTED int MPI_Group_range_excl(MPI_Group handle, int count, int ranges[][3], MPI_Group *out)
{
    return CALL_RESULT(complement(handle, include_ranges(handle, count, ranges, out), out));
}
