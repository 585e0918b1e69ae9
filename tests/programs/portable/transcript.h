/* For programs whose output is compared between two MPIs: each rank notes what it sees, and rank 0 prints all
 * the notes at the end, in order of rank. */
#pragma once

#include <mpi.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

static int rank, size;
static char transcript[1 << 20];
static int transcript_length;

/* Between them, the programs start MPI in both ways. */
static inline void transcript_begin(int *argc, char ***argv)
{
    if (*argc > 1)
        MPI_Init(argc, argv);
    else
        MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
}

__attribute__((format(printf, 1, 2))) static inline void note(const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (transcript_length > LENGTH(transcript) - 2 * LENGTH(line))
        abort();
    transcript_length += sprintf(transcript + transcript_length, "%d %s\n", rank, line);
}

/* Constants differ between MPIs. */
static inline int portable(int value)
{
    if (value == MPI_PROC_NULL)
        return -100;
    return value == MPI_UNDEFINED ? -200 : value;
}

static inline void note_ints(const char *label, const int *values, int count)
{
    char text[400] = "";
    for (int i = 0, length = 0; i < count && length < LENGTH(text) - 16; i++)
        length += sprintf(text + length, " %d", portable(values[i]));
    note("%s:%s", label, text);
}

static inline void note_error(const char *label, int code, int expected_class)
{
    int error_class;
    MPI_Error_class(code, &error_class);
    note("%s: %s", label,
         error_class == expected_class ? "the expected class"
         : code == MPI_SUCCESS         ? "success"
                                       : "another class");
}

static inline unsigned digest(const void *data, size_t size_bytes)
{
    unsigned hash = 5381;
    for (size_t i = 0; i < size_bytes; i++)
        hash = hash * 33 + ((const unsigned char *)data)[i];
    return hash;
}

/* A number below `limit`. */
static inline int draw(uint64_t *state, int limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (unsigned)limit);
}

static inline int transcript_end(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank != 0)
        MPI_Send(transcript, transcript_length + 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    for (int source = 0; rank == 0 && source < size; source++) {
        if (source != 0)
            MPI_Recv(transcript, LENGTH(transcript), MPI_CHAR, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        fputs(transcript, stdout);
    }
    return MPI_Finalize();
}
