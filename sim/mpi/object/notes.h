/* What a program may attach to a datatype, a communicator or a window: a name and attributes.
 * Attribute callbacks are the program's code, so call these functions on the program's side. */
#pragma once

#include <glib.h>

typedef enum { OBJECT_TYPE, OBJECT_COMM, OBJECT_WINDOW } ObjectKind;

/* Zeroed, it is empty. */
typedef struct {
    char *name;
    GSList *attributes; /* newest first */
} Notes;

/* `object` is the handle that callbacks get. All return an MPI error code. */
int notes_set_name(Notes *notes, const char *name);
int notes_get_name(const Notes *notes, const char *default_name, char *name, int *length);

int notes_set(Notes *notes, ObjectKind kind, void *object, int keyval, void *value);
int notes_get(const Notes *notes, ObjectKind kind, int keyval, void *value_out, int *found);
int notes_delete(Notes *notes, ObjectKind kind, void *object, int keyval);

/* Gives `to` the attributes of `object` whose copy callbacks agree. */
int notes_copy(const Notes *from, void *object, Notes *to);

/* Deletes the attributes, newest first, and then the name. Stops at a callback that fails. */
int notes_clear(Notes *notes, void *object);
