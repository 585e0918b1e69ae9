#include "sim/mpi/messages/payload.h"

#include <glib.h>

int payload_init(Payload *payload, const void *buffer, long long count, MPI_Datatype type)
{
    *payload = (Payload){0};
    Datatype *known = datatype_of(type);
    if (count < 0)
        return MPI_ERR_COUNT;
    if (!known || !known->committed)
        return MPI_ERR_TYPE;
    void *start;
    if (buffer == MPI_IN_PLACE ||
        (!buffer && count && known->size_bytes && datatype_is_run(known, buffer, count, &start) && !start))
        return MPI_ERR_BUFFER;
    *payload = (Payload){datatype_ref(known), (void *)buffer, (size_t)count};
    return MPI_SUCCESS;
}

void payload_clear(Payload *payload)
{
    if (payload->is_copy)
        g_free(payload->bytes);
    if (payload->type)
        datatype_unref(payload->type);
    *payload = (Payload){0};
}

void payload_open(Payload *payload, bool apart)
{
    if (payload->bytes || !payload_size_bytes(payload))
        return;
    payload->is_copy =
        apart || !datatype_is_run(payload->type, payload->buffer, payload->count, &payload->bytes);
    if (payload->is_copy)
        payload->bytes = g_malloc(payload_size_bytes(payload));
}

void payload_read(const Payload *payload)
{
    if (payload->is_copy)
        datatype_pack(payload->type, payload->buffer, payload->count, payload->bytes);
}

void payload_write(const Payload *payload, size_t size_bytes)
{
    if (payload->is_copy)
        datatype_unpack(payload->type, payload->bytes, size_bytes, payload->buffer);
}
