/* MPI-IO in the working directory: offsets, views, file pointers and errors. */
#include "random_type.h"

#define WORLD MPI_COMM_WORLD

static const char path[] = "mpi_files.data";

static MPI_File open_new(void)
{
    MPI_File file;
    MPI_File_open(WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_size(file, 0);
    MPI_Barrier(WORLD);
    return file;
}

static void make_visible(MPI_File file)
{
    MPI_File_sync(file);
    MPI_Barrier(WORLD);
    MPI_File_sync(file);
}

/* Reads the file back through stdio. */
static void close_and_note(const char *label, MPI_File *file)
{
    static char bytes[1 << 20];
    MPI_File_close(file);
    MPI_Barrier(WORLD);
    FILE *stream = fopen(path, "rb");
    size_t size_bytes = fread(bytes, 1, sizeof bytes, stream);
    fclose(stream);
    note("%s: %zu bytes, %x", label, size_bytes, digest(bytes, size_bytes));
    MPI_Barrier(WORLD);
}

static void explicit_offsets(void)
{
    MPI_File file = open_new();
    MPI_Request request;
    MPI_Status status;
    MPI_Offset own = rank * 20L, next = (rank + 1) % size * 20L, size_bytes;
    int values[5] = {rank, 10 + rank, 20 + rank, 30 + rank, 40 + rank}, count;
    MPI_File_write_at(file, own, values, 1, MPI_INT, &status);
    MPI_File_write_at_all(file, own + 4, values + 1, 1, MPI_INT, &status);
    MPI_File_iwrite_at(file, own + 8, values + 2, 1, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_File_iwrite_at_all(file, own + 12, values + 3, 1, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_File_write_at_all_begin(file, own + 16, values + 4, 1, MPI_INT);
    MPI_File_write_at_all_end(file, values + 4, &status);
    make_visible(file);
    MPI_File_read_at(file, next, values, 1, MPI_INT, &status);
    MPI_File_read_at_all(file, next + 4, values + 1, 1, MPI_INT, &status);
    MPI_File_iread_at(file, next + 8, values + 2, 1, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_File_iread_at_all(file, next + 12, values + 3, 1, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_File_read_at_all_begin(file, next + 16, values + 4, 1, MPI_INT);
    MPI_File_read_at_all_end(file, values + 4, &status);
    note_ints("read", values, 5);
    MPI_File_get_size(file, &size_bytes);
    MPI_File_read_at(file, size_bytes - 8, values, 5, MPI_INT, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    note("%d ints at the end of %lld bytes", count, size_bytes);
    close_and_note("offsets", &file);
}

static void own_pointers(void)
{
    MPI_File file = open_new();
    MPI_Request request;
    MPI_Datatype every_nth, element, layout;
    MPI_Offset position, offset_bytes, start;
    char representation[MPI_MAX_DATAREP_STRING];
    int values[5] = {rank, 10 + rank, 20 + rank, 30 + rank, 40 + rank};
    MPI_Type_create_resized(MPI_INT, 0, size * 4L, &every_nth);
    MPI_Type_commit(&every_nth);
    MPI_File_set_view(file, rank * 4L, MPI_INT, every_nth, "native", MPI_INFO_NULL);
    MPI_Type_free(&every_nth);
    MPI_File_write(file, values, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_write_all(file, values + 1, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iwrite(file, values + 2, 1, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_iwrite_all(file, values + 3, 1, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_write_all_begin(file, values + 4, 1, MPI_INT);
    MPI_File_write_all_end(file, values + 4, MPI_STATUS_IGNORE);
    MPI_File_seek(file, -2, MPI_SEEK_CUR);
    MPI_File_get_position(file, &position);
    MPI_File_get_byte_offset(file, position, &offset_bytes);
    MPI_File_get_view(file, &start, &element, &layout, representation);
    note("at %lld, byte %lld, of a %s view from %lld by %ld", position, offset_bytes, representation, start,
         (long)extent_of(layout));
    release_type(layout);
    make_visible(file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_seek(file, -5 - rank, MPI_SEEK_END);
    MPI_File_read(file, values, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_all(file, values + 1, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iread(file, values + 2, 1, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_iread_all(file, values + 3, 1, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_read_all_begin(file, values + 4, 1, MPI_INT);
    MPI_File_read_all_end(file, values + 4, MPI_STATUS_IGNORE);
    note_ints("read", values, 5);
    close_and_note("interleaved", &file);
}

static void shared_pointer(void)
{
    MPI_File file = open_new();
    MPI_Request request;
    MPI_Offset position;
    int same = 9, values[4] = {rank, -rank};
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_ordered(file, values, 1 + rank % 2, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_write_ordered_begin(file, values, 1, MPI_INT);
    MPI_File_write_ordered_end(file, values, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_File_write_shared(file, &same, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iwrite_shared(file, &same, 1, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    make_visible(file);
    MPI_File_get_position_shared(file, &position);
    MPI_Barrier(WORLD);
    MPI_File_seek_shared(file, 1, MPI_SEEK_SET);
    MPI_File_read_ordered(file, values, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_ordered_begin(file, values + 1, 1, MPI_INT);
    MPI_File_read_ordered_end(file, values + 1, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_File_seek_shared(file, position - 2L * size, MPI_SEEK_SET);
    MPI_File_read_shared(file, values + 2, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iread_shared(file, values + 3, 1, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    note("shared pointer at %lld", position);
    note_ints("read", values, 4);
    close_and_note("shared", &file);
}

/* A matrix is written in blocks of columns, from buffers with a border, and read with its rows dealt out. */
static void matrix(void)
{
    int n = 2 * size, *block = calloc((n + 2) * 4L, sizeof(int)), *rows = calloc(2L * n, sizeof(int));
    for (int i = 0; i < (n + 2) * 4; i++)
        block[i] = 1000 * rank + i;
    MPI_Datatype inner, columns, dealt;
    MPI_Type_create_subarray(2, (int[]){n + 2, 4}, (int[]){n, 2}, (int[]){1, 1}, MPI_ORDER_C, MPI_INT,
                             &inner);
    MPI_Type_create_subarray(2, (int[]){n, n}, (int[]){n, 2}, (int[]){0, 2 * rank}, MPI_ORDER_C, MPI_INT,
                             &columns);
    MPI_Type_create_darray(size, rank, 2, (int[]){n, n}, (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE},
                           (int[]){1, MPI_DISTRIBUTE_DFLT_DARG}, (int[]){size, 1}, MPI_ORDER_C, MPI_INT,
                           &dealt);
    MPI_Type_commit(&inner);
    MPI_Type_commit(&columns);
    MPI_Type_commit(&dealt);
    MPI_File file = open_new();
    MPI_File_set_view(file, 16, MPI_INT, columns, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, block, 1, inner, MPI_STATUS_IGNORE);
    make_visible(file);
    MPI_File_set_view(file, 16, MPI_INT, dealt, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 3, rows, 2 * n - 5, MPI_INT, MPI_STATUS_IGNORE);
    note_ints("rows", rows, 2 * n);
    close_and_note("matrix", &file);
    free(block);
    free(rows);
}

static void handle_error(MPI_File *file, int *code, ...)
{
    (void)file;
    note_error("handler", *code, MPI_ERR_IO);
}

static void properties_and_errors(void)
{
    MPI_File file;
    MPI_Group group;
    MPI_Info info;
    MPI_Errhandler handler;
    MPI_Aint extent;
    MPI_Offset position, size_bytes;
    int mode, atomic, n_members;
    note_error("missing", MPI_File_open(WORLD, "no such file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file),
               MPI_ERR_NO_SUCH_FILE);
    note_error("mode", MPI_File_open(WORLD, path, MPI_MODE_RDONLY | MPI_MODE_CREATE, MPI_INFO_NULL, &file),
               MPI_ERR_AMODE);
    MPI_File_open(WORLD, path, MPI_MODE_WRONLY | MPI_MODE_APPEND | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    note_error("write-only", MPI_File_read_at(file, 0, &mode, 1, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_ACCESS);
    MPI_File_get_position(file, &position);
    MPI_File_get_amode(MPI_File_f2c(MPI_File_c2f(file)), &mode);
    MPI_File_set_atomicity(file, 1);
    MPI_File_get_atomicity(file, &atomic);
    MPI_File_get_type_extent(file, MPI_DOUBLE, &extent);
    MPI_File_get_group(file, &group);
    MPI_Group_size(group, &n_members);
    MPI_File_get_info(file, &info);
    MPI_File_set_info(file, info);
    MPI_Info_free(&info);
    note("at %lld, append %d, atomic %d, extent %ld, %d ranks", position, (mode & MPI_MODE_APPEND) != 0,
         atomic, (long)extent, n_members);
    MPI_File_create_errhandler(handle_error, &handler);
    MPI_File_set_errhandler(file, handler);
    MPI_File_call_errhandler(file, MPI_ERR_IO);
    MPI_File_get_errhandler(file, &handler);
    MPI_File_close(&file);
    MPI_Barrier(WORLD);
    note_error(
        "exclusive",
        MPI_File_open(WORLD, path, MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL, MPI_INFO_NULL, &file),
        MPI_SUCCESS);
    MPI_File_preallocate(file, 100);
    MPI_File_get_size(file, &size_bytes);
    MPI_File_close(&file);
    note("preallocated: %lld", size_bytes);
    if (rank == 0)
        note_error("delete", MPI_File_delete(path, MPI_INFO_NULL), MPI_SUCCESS);
}

int main(int argc, char **argv)
{
    transcript_begin(&argc, &argv);
    explicit_offsets();
    own_pointers();
    shared_pointer();
    matrix();
    properties_and_errors();
    return transcript_end();
}
