/* Groups, communicators and what hangs on them, on at least four ranks. */
#include "transcript.h"

#define WORLD MPI_COMM_WORLD

static MPI_Group everyone;

static void note_group(const char *label, MPI_Group *group)
{
    int n_members, own, places[64], members[64];
    MPI_Group_size(MPI_Group_f2c(MPI_Group_c2f(*group)), &n_members);
    MPI_Group_rank(*group, &own);
    for (int i = 0; i < n_members; i++)
        places[i] = i;
    MPI_Group_translate_ranks(*group, n_members, places, everyone, members);
    members[n_members] = own;
    note_ints(label, members, n_members + 1);
    MPI_Group_free(group);
}

static int comparison(int result)
{
    return result == MPI_IDENT ? 0 : result == MPI_CONGRUENT ? 1 : result == MPI_SIMILAR ? 2 : 3;
}

static void note_comm(const char *label, MPI_Comm *comm)
{
    if (*comm == MPI_COMM_NULL) {
        note("%s: null", label);
        return;
    }
    MPI_Group group;
    int sum, result, is_inter;
    MPI_Comm_group(*comm, &group);
    note_group(label, &group);
    MPI_Scan(&rank, &sum, 1, MPI_INT, MPI_SUM, *comm);
    MPI_Comm_compare(*comm, WORLD, &result);
    MPI_Comm_test_inter(MPI_Comm_f2c(MPI_Comm_c2f(*comm)), &is_inter);
    note("sum %d, comparison %d, inter %d", sum, comparison(result), is_inter);
    MPI_Comm_free(comm);
}

static void groups(void)
{
    MPI_Group some, evens, group;
    int result;
    MPI_Group_incl(everyone, 3, (int[]){3, 0, 1}, &some);
    MPI_Group_range_incl(everyone, 1, (int[][3]){{0, size - 1, 2}}, &evens);
    MPI_Group_union(some, evens, &group);
    note_group("union", &group);
    MPI_Group_intersection(some, everyone, &group);
    note_group("intersection", &group);
    MPI_Group_difference(some, evens, &group);
    note_group("difference", &group);
    MPI_Group_excl(some, 1, (int[]){1}, &group);
    note_group("excluded", &group);
    MPI_Group_range_excl(everyone, 1, (int[][3]){{size - 1, 0, -2}}, &group);
    note_group("range excluded", &group);
    MPI_Group_difference(some, some, &group);
    MPI_Group_compare(group, MPI_GROUP_EMPTY, &result);
    note("empty: %d", comparison(result));
    MPI_Comm comm;
    MPI_Comm_create(WORLD, some, &comm);
    note_comm("create", &comm);
    if (rank % 2 == 0) {
        MPI_Comm_create_group(WORLD, evens, 3, &comm);
        note_comm("create group", &comm);
    }
    note_group("some", &some);
    note_group("evens", &evens);
}

static void constructors(void)
{
    MPI_Comm comm, second;
    MPI_Request request;
    MPI_Comm_split(WORLD, rank == 1 ? MPI_UNDEFINED : rank % 2, -rank, &comm);
    note_comm("split", &comm);
    MPI_Comm_split(WORLD, 0, -rank, &comm);
    MPI_Comm_idup(comm, &second, &request);
    MPI_Barrier(WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    note_comm("reversed", &comm);
    note_comm("its copy", &second);
    MPI_Comm_split_type(WORLD, rank == 2 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &comm);
    note_comm("node", &comm);
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    note_comm("self", &comm);
    MPI_Comm_get_parent(&comm);
    note_comm("parent", &comm);
}

static int copy_successor(MPI_Comm comm, int keyval, void *state, void *value, void *copy, int *keep)
{
    int n_members;
    (void)keyval;
    MPI_Comm_size(comm, &n_members);
    note("copying %s on %d ranks for %s", (char *)value, n_members, (char *)state);
    *(char **)copy = (char *)value + 1;
    *keep = 1;
    return MPI_SUCCESS;
}

/* Libraries communicate in these callbacks. */
static int delete_together(MPI_Comm comm, int keyval, void *value, void *state)
{
    (void)keyval;
    note("deleting %s for %s", (char *)value, (char *)state);
    return MPI_Barrier(comm);
}

static void attributes(void)
{
    int keys[2], found;
    char *value;
    MPI_Comm comm, copy;
    MPI_Comm_create_keyval(copy_successor, delete_together, &keys[0], "the first key");
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keys[1], NULL);
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_attr(comm, keys[0], "old");
    MPI_Comm_set_attr(comm, keys[0], "abc");
    MPI_Comm_set_attr(comm, keys[1], "private");
    MPI_Comm_dup(comm, &copy);
    for (int i = 0; i < 2; i++) {
        MPI_Comm_get_attr(copy, keys[i], &value, &found);
        note("attribute %d: %s", i, found ? value : "none");
    }
    MPI_Comm_delete_attr(comm, keys[0]);
    MPI_Comm_free_keyval(&keys[0]);
    MPI_Comm_free(&comm);
    MPI_Comm_free(&copy);
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static void old_attributes(void)
{
    int keyval, found[2];
    char *value;
    MPI_Keyval_create(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
    MPI_Attr_put(WORLD, keyval, "old");
    MPI_Attr_get(WORLD, keyval, &value, &found[0]);
    MPI_Attr_delete(WORLD, keyval);
    MPI_Attr_get(WORLD, keyval, &value, &found[1]);
    MPI_Keyval_free(&keyval);
    note_ints(value, found, 2);
}

static int say_goodbye(MPI_Comm comm, int keyval, void *value, void *state)
{
    (void)comm, (void)keyval, (void)state;
    int finalized;
    MPI_Finalized(&finalized);
    if (rank == 0)
        printf("%s, finalized: %d\n", (char *)value, finalized);
    return MPI_Barrier(WORLD);
}

static void names_and_info(void)
{
    char name[MPI_MAX_OBJECT_NAME], key[MPI_MAX_INFO_KEY], value[32];
    int length, n_keys, found;
    MPI_Info info, copy;
    MPI_Comm comm;
    MPI_Info_create(&info);
    MPI_Info_set(info, "colour", "red");
    MPI_Info_set(info, "shape", "round");
    MPI_Info_dup(MPI_Info_f2c(MPI_Info_c2f(info)), &copy);
    MPI_Info_delete(copy, "colour");
    MPI_Info_get_nkeys(copy, &n_keys);
    MPI_Info_get_nthkey(copy, 0, key);
    MPI_Info_get_valuelen(copy, key, &length, &found);
    MPI_Info_get(copy, key, sizeof value - 1, value, &found);
    note("info: %d key, %s = %s (%d)", n_keys, key, value, length);
    MPI_Info_free(&copy);
    MPI_Comm_dup_with_info(WORLD, info, &comm);
    MPI_Comm_set_info(comm, info);
    MPI_Comm_get_info(comm, &copy);
    MPI_Info_free(&copy);
    MPI_Info_free(&info);
    MPI_Comm_get_name(WORLD, name, &length);
    note("name: %s", name);
    MPI_Comm_set_name(comm, rank % 2 ? "odd" : "even");
    MPI_Comm_get_name(comm, name, &length);
    note("name: %s (%d)", name, length);
    note_comm("with info", &comm);
}

static void handle_error(MPI_Comm *comm, int *code, ...)
{
    int n_members;
    MPI_Comm_size(*comm, &n_members);
    note("handler on %d ranks", n_members);
    note_error("its code", *code, MPI_ERR_RANK);
}

static void errors(void)
{
    MPI_Errhandler handler;
    MPI_Comm comm, half;
    MPI_Comm_create_errhandler(handle_error, &handler);
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_Errhandler_f2c(MPI_Errhandler_c2f(handler)));
    MPI_Errhandler_free(&handler);
    MPI_Comm_split(comm, rank % 2, 0, &half);
    note_error("inherited", MPI_Send(&rank, 1, MPI_INT, size, 0, half), MPI_ERR_RANK);
    MPI_Comm_call_errhandler(comm, MPI_ERR_RANK);
    MPI_Comm_get_errhandler(WORLD, &handler);
    note("fatal: %d", handler == MPI_ERRORS_ARE_FATAL);
    MPI_Comm_disconnect(&half);
    MPI_Comm_free(&comm);

    int error_class, code, length;
    char text[MPI_MAX_ERROR_STRING];
    MPI_Add_error_class(&error_class);
    MPI_Add_error_code(error_class, &code);
    MPI_Add_error_string(code, rank % 2 ? "odd trouble" : "even trouble");
    MPI_Barrier(WORLD);
    MPI_Error_string(code, text, &length);
    note_error(text, code, error_class);

    MPI_Group group;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    note_error("group", MPI_Group_incl(everyone, 1, &size, &group), MPI_ERR_RANK);
    note_error("info", MPI_Info_get_nkeys(MPI_INFO_NULL, &length), MPI_ERR_INFO);
}

static void environment(void)
{
    int facts[5];
    void *memory;
    double start_s = MPI_Wtime();
    MPI_Get_version(&facts[0], &facts[1]);
    MPI_Initialized(&facts[2]);
    MPI_Query_thread(&facts[3]);
    MPI_Is_thread_main(&facts[4]);
    note_ints("environment", facts, 5);
    MPI_Alloc_mem(100, MPI_INFO_NULL, &memory);
    note("freed %d, controlled %d", MPI_Free_mem(memory), MPI_Pcontrol(1));
    note("clock: %d %d", MPI_Wtime() >= start_s, MPI_Wtick() > 0);
}

int main(int argc, char **argv)
{
    transcript_begin(&argc, &argv);
    environment();
    MPI_Comm_group(WORLD, &everyone);
    groups();
    constructors();
    attributes();
    old_attributes();
    names_and_info();
    errors();
    int keyval;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_goodbye, &keyval, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, keyval, "goodbye");
    return transcript_end();
}
