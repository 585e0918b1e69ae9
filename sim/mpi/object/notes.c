#include "sim/mpi/object/notes.h"

#include "sim/mpi/core/call.h"
#include "sim/mpi/object/handles.h"

#include <string.h>

/* The callbacks of the three kinds differ only in the pointer type of their first parameter. */
typedef int CopyFunction(void *object, int keyval, void *state, void *value, void *value_out, int *keep);
typedef int DeleteFunction(void *object, int keyval, void *value, void *state);

typedef struct {
    int number;
    ObjectKind kind;
    const Rank *owner;
    CopyFunction *copy;
    DeleteFunction *delete;
    void *state;
    int n_refs;
    bool freed;
} Key;

typedef struct {
    Key *key;
    void *value;
} Attribute;

static Handles keys;

static Key *key_of(ObjectKind kind, int keyval)
{
    Key *key = handles_get(&keys, (uintptr_t)keyval);
    return key && key->kind == kind && key->owner == rank_running() ? key : NULL;
}

static void key_unref(Key *key)
{
    if (--key->n_refs > 0)
        return;
    handles_remove(&keys, (uintptr_t)key->number);
    g_free(key);
}

static int key_create(ObjectKind kind, CopyFunction *copy, DeleteFunction *delete, int *keyval, void *state)
{
    if (!keyval)
        return MPI_ERR_ARG;
    Key *key = g_new(Key, 1);
    *key = (Key){(int)handles_add(&keys, key), kind, rank_running(), copy, delete, state, .n_refs = 1};
    *keyval = key->number;
    return MPI_SUCCESS;
}

static int key_free(ObjectKind kind, int *keyval)
{
    Key *key = keyval ? key_of(kind, *keyval) : NULL;
    if (!key)
        return MPI_ERR_KEYVAL;
    /* Delete callbacks often free their key, once for each object. */
    if (!key->freed) {
        key->freed = true;
        key_unref(key);
    }
    *keyval = MPI_KEYVAL_INVALID;
    return MPI_SUCCESS;
}

static Attribute *find(const Notes *notes, const Key *key)
{
    for (const GSList *link = notes->attributes; link; link = link->next)
        if (((Attribute *)link->data)->key == key)
            return link->data;
    return NULL;
}

static void add(Notes *notes, Key *key, void *value)
{
    Attribute *attribute = g_new(Attribute, 1);
    *attribute = (Attribute){key, value};
    key->n_refs++;
    notes->attributes = g_slist_prepend(notes->attributes, attribute);
}

/* The attribute leaves the list first, as its callback may delete others or free the object. */
static int drop(Notes *notes, void *object, Attribute *attribute)
{
    Key *key = attribute->key;
    notes->attributes = g_slist_remove(notes->attributes, attribute);
    int error = key->delete ? key->delete (object, key->number, attribute->value, key->state) : MPI_SUCCESS;
    if (error != MPI_SUCCESS) {
        notes->attributes = g_slist_prepend(notes->attributes, attribute);
        return error;
    }
    g_free(attribute);
    key_unref(key);
    return MPI_SUCCESS;
}

int notes_set_name(Notes *notes, const char *name)
{
    if (!name)
        return MPI_ERR_ARG;
    g_free(notes->name);
    notes->name = g_strchomp(g_strndup(name, MPI_MAX_OBJECT_NAME - 1));
    return MPI_SUCCESS;
}

int notes_get_name(const Notes *notes, const char *default_name, char *name, int *length)
{
    if (!name || !length)
        return MPI_ERR_ARG;
    *length = (int)g_strlcpy(name, notes->name ? notes->name : default_name, MPI_MAX_OBJECT_NAME);
    return MPI_SUCCESS;
}

int notes_set(Notes *notes, ObjectKind kind, void *object, int keyval, void *value)
{
    Key *key = key_of(kind, keyval);
    if (!key || key->freed)
        return MPI_ERR_KEYVAL;
    int error = notes_delete(notes, kind, object, keyval);
    if (error == MPI_SUCCESS)
        add(notes, key, value);
    return error;
}

int notes_get(const Notes *notes, ObjectKind kind, int keyval, void *value_out, int *found)
{
    const Key *key = key_of(kind, keyval);
    if (!key)
        return MPI_ERR_KEYVAL;
    if (!value_out || !found)
        return MPI_ERR_ARG;
    const Attribute *attribute = find(notes, key);
    *found = attribute != NULL;
    if (attribute)
        *(void **)value_out = attribute->value;
    return MPI_SUCCESS;
}

int notes_delete(Notes *notes, ObjectKind kind, void *object, int keyval)
{
    const Key *key = key_of(kind, keyval);
    if (!key)
        return MPI_ERR_KEYVAL;
    Attribute *attribute = find(notes, key);
    return attribute ? drop(notes, object, attribute) : MPI_SUCCESS;
}

int notes_copy(const Notes *from, void *object, Notes *to)
{
    g_autoptr(GSList) oldest_first = g_slist_reverse(g_slist_copy(from->attributes));
    for (const GSList *link = oldest_first; link; link = link->next) {
        const Attribute *attribute = link->data;
        Key *key = attribute->key;
        void *value = attribute->value;
        int keep = key->copy != NULL;
        if (keep && key->copy != (CopyFunction *)MPI_DUP_FN) {
            int error = key->copy(object, key->number, key->state, attribute->value, &value, &keep);
            if (error != MPI_SUCCESS)
                return error;
        }
        if (keep)
            add(to, key, value);
    }
    return MPI_SUCCESS;
}

int notes_clear(Notes *notes, void *object)
{
    while (notes->attributes) {
        int error = drop(notes, object, notes->attributes->data);
        if (error != MPI_SUCCESS)
            return error;
    }
    g_clear_pointer(&notes->name, g_free);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Type_create_keyval(MPI_Type_copy_attr_function *copy, MPI_Type_delete_attr_function *delete,
                                    int *keyval, void *state)
{
    return CALL_RESULT(
        key_create(OBJECT_TYPE, (CopyFunction *)copy, (DeleteFunction *)delete, keyval, state));
}

EXPORTED int MPI_Comm_create_keyval(MPI_Copy_function *copy, MPI_Delete_function *delete, int *keyval,
                                    void *state)
{
    return CALL_RESULT(
        key_create(OBJECT_COMM, (CopyFunction *)copy, (DeleteFunction *)delete, keyval, state));
}

EXPORTED int MPI_Keyval_create(MPI_Copy_function *copy, MPI_Delete_function *delete, int *keyval, void *state)
{
    return MPI_Comm_create_keyval(copy, delete, keyval, state);
}

EXPORTED int MPI_Win_create_keyval(MPI_Win_copy_attr_function *copy, MPI_Win_delete_attr_function *delete,
                                   int *keyval, void *state)
{
    return CALL_RESULT(
        key_create(OBJECT_WINDOW, (CopyFunction *)copy, (DeleteFunction *)delete, keyval, state));
}

EXPORTED int MPI_Type_free_keyval(int *keyval)
{
    return CALL_RESULT(key_free(OBJECT_TYPE, keyval));
}

EXPORTED int MPI_Comm_free_keyval(int *keyval)
{
    return CALL_RESULT(key_free(OBJECT_COMM, keyval));
}

EXPORTED int MPI_Keyval_free(int *keyval)
{
    return MPI_Comm_free_keyval(keyval);
}

EXPORTED int MPI_Win_free_keyval(int *keyval)
{
    return CALL_RESULT(key_free(OBJECT_WINDOW, keyval));
}
