/* Datatypes and operations, without messages. Usage: mpi_datatypes [SEED] */
#include "random_type.h"

#include <complex.h>

static void note_shape(const char *label, MPI_Datatype type)
{
    MPI_Count size_bytes, lb, extent, true_lb, true_extent;
    MPI_Type_size_x(type, &size_bytes);
    MPI_Type_get_extent_x(type, &lb, &extent);
    MPI_Type_get_true_extent_x(type, &true_lb, &true_extent);
    note("%s: size %lld, bounds %lld+%lld, data %lld+%lld", label, size_bytes, lb, extent, true_lb,
         true_extent);
}

static void note_contents(MPI_Datatype type)
{
    int n_integers, n_addresses, n_types, combiner, integers[16] = {0};
    MPI_Aint addresses[MAX_BLOCKS];
    MPI_Datatype types[MAX_BLOCKS];
    MPI_Type_get_envelope(type, &n_integers, &n_addresses, &n_types, &combiner);
    MPI_Type_get_contents(type, n_integers, n_addresses, n_types, integers, addresses, types);
    note("envelope: %d %d %d", n_integers, n_addresses, n_types);
    /* The arguments of arrays end with constants. */
    note_ints("integers", integers,
              combiner == MPI_COMBINER_SUBARRAY || combiner == MPI_COMBINER_DARRAY ? 5 : n_integers);
    note("addresses: %x", digest(addresses, n_addresses * sizeof *addresses));
    for (int i = 0; i < n_types; i++) {
        note_shape("member", types[i]);
        release_type(types[i]);
    }
}

static void pack_random_type(uint64_t *state)
{
    MPI_Datatype type = random_type(state, 1 + draw(state, 3), MPI_DATATYPE_NULL);
    MPI_Type_commit(&type);
    note_shape("random", type);
    note_contents(type);
    int count = 1 + draw(state, 3), packed_bytes, position = 0;
    size_t room = room_for(type, count);
    MPI_Pack_size(count, type, MPI_COMM_WORLD, &packed_bytes);
    char *buffer = malloc(room), *packed = malloc(packed_bytes);
    for (size_t i = 0; i < room; i++)
        buffer[i] = (char)(i * 7 + i / 256);
    MPI_Pack(buffer, count, type, packed, packed_bytes, &position, MPI_COMM_WORLD);
    memset(buffer, 0, room);
    MPI_Unpack(packed, position, &(int){0}, buffer, count, type, MPI_COMM_WORLD);
    note("packed: %d bytes, %x, unpacked %x", position, digest(packed, position), digest(buffer, room));
    free(buffer);
    free(packed);
    MPI_Type_free(&type);
}

static void bottom_and_backwards(void)
{
    struct {
        char letter;
        double number;
    } record = {'a', 2.5};
    int row[6] = {1, 2, 3, 4, 5, 6}, packed[8] = {0};
    MPI_Aint addresses[2];
    MPI_Get_address(&record.number, &addresses[0]);
    MPI_Get_address(&record.letter, &addresses[1]);
    note("distance: %ld", (long)MPI_Aint_diff(MPI_Aint_add(addresses[0], 1), addresses[1]));
    MPI_Datatype absolute, backwards, empty;
    MPI_Type_create_struct(2, (int[]){1, 1}, addresses, (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR}, &absolute);
    MPI_Type_vector(3, 1, -2, MPI_INT, &backwards);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&absolute);
    MPI_Type_commit(&backwards);
    MPI_Pack(MPI_BOTTOM, 1, absolute, packed, sizeof packed, &(int){0}, MPI_COMM_WORLD);
    MPI_Pack(&row[5], 1, backwards, packed, sizeof packed, &(int){12}, MPI_COMM_WORLD);
    note_ints("bottom, backwards", packed, LENGTH(packed));
    note_shape("backwards", backwards);
    MPI_Type_get_true_extent(backwards, &addresses[0], &addresses[1]);
    note("from %ld, %ld bytes", (long)addresses[0], (long)addresses[1]);
    note("empty: %ld", (long)extent_of(empty));
    MPI_Type_free(&absolute);
    MPI_Type_free(&backwards);
    MPI_Type_free(&empty);
}

static void count_elements(void)
{
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){3, 2}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_SHORT, MPI_DOUBLE},
                           &type);
    MPI_Type_commit(&type);
    MPI_Status status;
    for (int size_bytes = 0; size_bytes < 50; size_bytes += 2) {
        int counts[2];
        MPI_Status_set_elements(&status, MPI_BYTE, size_bytes);
        MPI_Get_count(&status, type, &counts[0]);
        MPI_Get_elements(&status, type, &counts[1]);
        note_ints("items, elements", counts, 2);
    }
    MPI_Count many;
    MPI_Status_set_elements_x(&status, MPI_INT, 5000000000);
    MPI_Get_elements_x(&status, MPI_SHORT, &many);
    note("many: %lld", many);
    MPI_Type_free(&type);
}

#define REDUCE_AS(Type, type, op, value)                    \
    do {                                                    \
        Type in[77], inout[77];                             \
        memset(in, 0, sizeof in);                           \
        memset(inout, 0, sizeof inout);                     \
        for (int i = 0; i < 2 * LENGTH(in); i++)            \
            (i % 2 ? in : inout)[i / 2] = (Type)(value);    \
        MPI_Reduce_local(in, inout, LENGTH(in), type, op);  \
        note("%s: %x", #type, digest(inout, sizeof inout)); \
    } while (0)

/* Open MPI's vector code saturates narrow sums, and takes unsigned longs as signed: the values avoid both. */
static void reduce_integers(uint64_t *state, MPI_Op op)
{
    REDUCE_AS(signed char, MPI_SIGNED_CHAR, op, draw(state, 21) - 10);
    REDUCE_AS(uint8_t, MPI_UINT8_T, op, draw(state, 11));
    REDUCE_AS(short, MPI_SHORT, op, draw(state, 21) - 10);
    REDUCE_AS(uint16_t, MPI_UINT16_T, op, draw(state, 11));
    REDUCE_AS(int, MPI_INT, op, draw(state, 21) - 10);
    REDUCE_AS(unsigned, MPI_UNSIGNED, op, draw(state, 21) - 10);
    REDUCE_AS(long, MPI_LONG, op, draw(state, 21) - 10);
    REDUCE_AS(uint64_t, MPI_UINT64_T, op, draw(state, 21) - 10);
}

static void reduce_locally(uint64_t *state)
{
    const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MAX,  MPI_MIN, MPI_LAND,
                          MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR};
    for (int k = 0; k < LENGTH(ops); k++) {
        int commutes;
        MPI_Op_commutative(ops[k], &commutes);
        note("commutes: %d", commutes);
        reduce_integers(state, MPI_Op_f2c(MPI_Op_c2f(ops[k])));
    }
    for (int k = 0; k < 4; k++) {
        REDUCE_AS(float, MPI_FLOAT, ops[k], draw(state, 999) / 7.0 - 50);
        REDUCE_AS(double, MPI_DOUBLE, ops[k], draw(state, 999) / 7.0 - 50);
    }
    for (int k = 0; k < 2; k++) {
        REDUCE_AS(double complex, MPI_C_DOUBLE_COMPLEX, ops[k], draw(state, 9) + (double)i * I);
        struct {
            double value;
            int index;
        } in[3] = {{1, 5}, {2, 1}, {3, 7}}, inout[3] = {{2, 4}, {2, 3}, {3, 6}};
        MPI_Reduce_local(in, inout, 3, MPI_DOUBLE_INT, k ? MPI_MAXLOC : MPI_MINLOC);
        note_ints("located", (int[]){inout[0].index, inout[1].index, inout[2].index}, 3);
    }
}

static int forget(MPI_Datatype type, int keyval, void *value, void *state)
{
    (void)keyval;
    note("deleted %s of %s, extent %ld", (char *)value, (char *)state, (long)extent_of(type));
    return MPI_SUCCESS;
}

/* Each rank names and marks the same predefined type in its own way. */
static void names_and_attributes(void)
{
    char name[MPI_MAX_OBJECT_NAME], *value;
    int length, keyval, found;
    MPI_Type_get_name(MPI_INT, name, &length);
    note("name: %s", name);
    snprintf(name, sizeof name, "int of %d", rank);
    MPI_Type_set_name(MPI_INT, name);
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, forget, &keyval, "the key");
    MPI_Type_set_attr(MPI_INT, keyval, rank % 2 ? "odd" : "even");
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Datatype copy;
    MPI_Type_dup(MPI_Type_f2c(MPI_Type_c2f(MPI_INT)), &copy);
    MPI_Type_get_attr(copy, keyval, &value, &found);
    MPI_Type_get_name(MPI_INT, name, &length);
    note("name: %s, attribute: %s", name, found ? value : "none");
    MPI_Type_delete_attr(MPI_INT, keyval);
    MPI_Type_free_keyval(&keyval);
    MPI_Type_free(&copy);
}

int main(int argc, char **argv)
{
    transcript_begin(&argc, &argv);
    uint64_t state = (argc > 1 ? strtoull(argv[1], NULL, 10) : 1) * 1000 + rank;
    const MPI_Datatype predefined[] = {
        MPI_DOUBLE_INT, MPI_SHORT_INT, MPI_LONG_INT, MPI_LONG_DOUBLE_INT,       MPI_2INT,
        MPI_WCHAR,      MPI_C_BOOL,    MPI_AINT,     MPI_C_LONG_DOUBLE_COMPLEX, MPI_INTEGER1};
    for (int i = 0; i < LENGTH(predefined); i++)
        note_shape("predefined", predefined[i]);
    MPI_Datatype matched;
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &matched);
    note_shape("matched", matched);
    bottom_and_backwards();
    count_elements();
    reduce_locally(&state);
    names_and_attributes();
    for (int i = 0; i < 1000; i++)
        pack_random_type(&state);
    return transcript_end();
}
