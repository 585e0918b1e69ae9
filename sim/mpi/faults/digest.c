#include "sim/mpi/faults/digest.h"

#include "sim/mpi/core/world.h"

#include <zlib.h>

enum { MOST_SHAPES = 32 };

typedef struct {
    Operation operation;
    int n_members;
    size_t size_bytes;
    bool has_recurred;
    uint32_t checksums[]; /* by rank; 0 if it has had none */
} Shape;

static GQueue shapes; /* the latest first */

static Shape *bring_to_front(const Signature *signature, int n_members)
{
    for (GList *link = shapes.head; link; link = link->next) {
        Shape *shape = link->data;
        if (shape->operation == signature->operation && shape->n_members == n_members &&
            shape->size_bytes == signature->size_bytes) {
            g_queue_unlink(&shapes, link);
            g_queue_push_head_link(&shapes, link);
            return shape;
        }
    }
    if (shapes.length == MOST_SHAPES)
        g_free(g_queue_pop_tail(&shapes));
    Shape *shape = g_malloc0(sizeof *shape + world.n_ranks * sizeof *shape->checksums);
    *shape = (Shape){signature->operation, n_members, signature->size_bytes};
    g_queue_push_head(&shapes, shape);
    return shape;
}

void digest_note(const Signature *signature, int n_members, int rank, uint32_t checksum)
{
    Shape *shape = bring_to_front(signature, n_members);
    shape->has_recurred |= shape->checksums[rank] != 0;
    shape->checksums[rank] = checksum;
}

void digest_record(bool is_restarted)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const GList *link = shapes.head; link; link = link->next) {
        const Shape *shape = link->data;
        if (is_restarted && !shape->has_recurred && link != shapes.head)
            continue;
        g_string_append_printf(
            text, "%s%d/%d/%zu=%08lx", text->len ? " " : "", shape->operation, shape->n_members,
            shape->size_bytes,
            crc32_z(0, (const Bytef *)shape->checksums, world.n_ranks * sizeof *shape->checksums));
    }
    record(world.recorder, (Record){RECORD_FIGURE, .time_s = world_now_s(), .name = "result_digest",
                                    .text = text->len ? text->str : "none"});
}
