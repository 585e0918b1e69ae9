/* A rank's files. Every byte that a program reads or writes passes through here, after the rank has caught up
 * with its compute. These are for the simulator's side, and return what their namesakes in POSIX do. */
#pragma once

#include "sim/mpi/core/program.h"
#include "sim/program/overlay.h"

#include <sys/types.h>

#define FILES_AT_POSITION ((off_t)-1) /* an offset: where the descriptor stands */

/* `folder_fd` is as for openat. */
int files_open(Process *process, int folder_fd, const char *path, int flags, mode_t mode);
int files_close(Process *process, int fd);
ssize_t files_read(Process *process, int fd, void *bytes, size_t size, off_t offset);
ssize_t files_write(Process *process, int fd, const void *bytes, size_t size, off_t offset);
int files_remove(Process *process, int folder_fd, const char *path, bool is_folder);

/* Charges now for bytes that the descriptor may move later, or through a mapping, or only in pretence. */
void files_prepay(Process *process, int fd, off_t size, bool writes);

/* As dup2, or as dup if `new_fd` is negative. */
int files_duplicate(Process *process, int fd, int new_fd);

/* For a descriptor that the C library is about to close. */
void files_forget(int fd);

/* Whether `fd` is standard or was opened by a rank. */
bool files_know(int fd);

/* Settles, and gives the path's key in the overlay, or NULL. The caller frees these results. */
char *files_key(Process *process, int folder_fd, const char *path);

/* Settles, and gives the real path to use for the access, relative to `folder_fd` if not absolute. */
char *files_locate(Process *process, int folder_fd, const char *path, Access access);
