#include "collectives/patterns/tree.h"

#include "collectives/patterns/channel.h"

enum { DEFAULT_SEGMENT_BYTES = 128 * 1024 };

static void start_tree(const Collective *call, int fan_in, size_t default_segment_bytes, Tree *tree)
{
    tree->parent = NO_PARENT;
    tree->n_children = 0;
    tree->fan_in = fan_in;
    tree->adapter = ANY_RAIL;
    tree->segment_bytes = call->segment_bytes ? call->segment_bytes : default_segment_bytes;
}

static void add_child_at(const Collective *call, int64_t distance, Tree *tree)
{
    if (distance < call->size)
        tree->children[tree->n_children++] = rank_after_root(call, (int)distance);
}

int binomial_run_length(int distance, int size)
{
    return distance ? MIN(distance & -distance, size - distance) : size;
}

static void chain(const Collective *call, int lane, int direction, Tree *tree)
{
    start_tree(call, 1, DEFAULT_SEGMENT_BYTES, tree);
    int rail = channel_rail(call, lane);
    tree->adapter = channel_adapter(call, rail);
    int position = channel_position(call, rail, call->rank);
    int next = channel_rank(call, rail, position + direction);
    if (call->rank != call->root)
        tree->parent = channel_rank(call, rail, position - direction);
    if (next != call->root)
        tree->children[tree->n_children++] = next;
}

void tree_chain(const Collective *call, int lane, Tree *tree)
{
    chain(call, lane, 1, tree);
}

void tree_chain_to_root(const Collective *call, int lane, Tree *tree)
{
    /* NCCL's data always moves forwards round its ring; Open MPI's goes back down the ranks. */
    chain(call, lane, call->channels ? -1 : 1, tree);
}

void tree_binary(const Collective *call, int lane G_GNUC_UNUSED, Tree *tree)
{
    start_tree(call, 2, UNSEGMENTED, tree);
    int distance = from_root(call, call->rank), width = 1 << floor_log2(distance + 1);
    if (distance)
        tree->parent = rank_after_root(call, width / 2 - 1 + (distance + 1) % (width / 2));
    add_child_at(call, distance + width, tree);
    add_child_at(call, distance + 2 * width, tree);
}

void tree_binomial(const Collective *call, int lane G_GNUC_UNUSED, Tree *tree)
{
    start_tree(call, 1, UNSEGMENTED, tree);
    int distance = from_root(call, call->rank), bit = 1 << ceil_log2(distance + 1);
    if (distance)
        tree->parent = rank_after_root(call, distance - bit / 2);
    for (; bit < call->size; bit *= 2)
        add_child_at(call, distance + bit, tree);
}

void tree_binomial_runs(const Collective *call, int lane G_GNUC_UNUSED, Tree *tree)
{
    start_tree(call, 1, UNSEGMENTED, tree);
    int distance = from_root(call, call->rank), length = binomial_run_length(distance, call->size);
    if (distance)
        tree->parent = rank_after_root(call, distance & (distance - 1));
    for (int bit = 1; bit < length; bit *= 2)
        add_child_at(call, distance + bit, tree);
}

void tree_knomial(const Collective *call, int lane G_GNUC_UNUSED, Tree *tree)
{
    start_tree(call, 1, UNSEGMENTED, tree);
    int radix = call->radix ? CLAMP(call->radix, 2, 4) : 4, distance = from_root(call, call->rank);
    int64_t digit = 1;
    while (digit < call->size && distance % (digit * radix) == 0)
        digit *= radix;
    if (distance)
        tree->parent = rank_after_root(call, distance - (int)(distance % (digit * radix)));
    for (digit /= radix; digit > 0; digit /= radix)
        for (int i = 1; i < radix; i++)
            add_child_at(call, distance + i * digit, tree);
}

void tree_in_order(const Collective *call, int lane G_GNUC_UNUSED, Tree *tree)
{
    start_tree(call, 2, UNSEGMENTED, tree);
    tree->segment_bytes = UNSEGMENTED;
    int first = 0, top = call->size - 1, upper_first = call->size / 2;
    while (top != call->rank) {
        tree->parent = top;
        if (call->rank >= upper_first) {
            first = upper_first;
            top--;
        } else {
            top = upper_first - 1;
        }
        upper_first = first + (top - first + 1) / 2;
    }
    if (upper_first < top)
        tree->children[tree->n_children++] = top - 1;
    if (upper_first > first)
        tree->children[tree->n_children++] = upper_first - 1;
}

/* The second tree is the first mirrored or, for an odd number of nodes, shifted by one (`shift` -1 undoes 1).
 */
static int relabel(int node, int n_nodes, bool second, int shift)
{
    if (!second)
        return node;
    return n_nodes % 2 ? wrap(node + shift, n_nodes) : n_nodes - 1 - node;
}

typedef struct {
    int parent;      /* -1 at the top */
    int children[2]; /* the lower label, then the higher; -1 where there is none */
    bool is_lower_child;
} NodeLinks;

/* In the first tree, a node's height is the position of its lowest set bit, and node 0 is on top. */
static NodeLinks link_nodes(int node, int n_nodes, bool second)
{
    int label = relabel(node, n_nodes, second, -1);
    int bit = label ? label & -label : 1 << ceil_log2(n_nodes);
    int above = (label ^ bit) | 2 * bit, parent = above < n_nodes ? above : label ^ bit, right = bit / 2;
    while (label + right >= n_nodes)
        right /= 2;
    return (NodeLinks){label ? relabel(parent, n_nodes, second, 1) : -1,
                       {label && bit > 1 ? relabel(label - bit / 2, n_nodes, second, 1) : -1,
                        right ? relabel(label + right, n_nodes, second, 1) : -1},
                       label < parent};
}

/* To share the work, a node's lower child hangs from its second rank. */
static int hanging_depth(const NodeLayout *layout, int node, bool for_lower_child)
{
    return for_lower_child && node_layout_ranks_on(layout, node) > 1;
}

void tree_double_binary(const Collective *call, int lane, Tree *tree)
{
    const NodeLayout *layout = call->layout;
    start_tree(call, 3, DEFAULT_SEGMENT_BYTES, tree);
    int rail = lane % layout->n_rails, node = layout->node_of[call->rank];
    int depth = rail_depth(layout, rail, call->rank);
    NodeLinks links = link_nodes(node, layout->n_nodes, lane / layout->n_rails % 2);
    tree->adapter = layout->rails[rail];
    if (depth)
        tree->parent = rail_rank(layout, rail, node, depth - 1);
    else if (links.parent >= 0)
        tree->parent =
            rail_rank(layout, rail, links.parent, hanging_depth(layout, links.parent, links.is_lower_child));
    if (depth + 1 < node_layout_ranks_on(layout, node))
        tree->children[tree->n_children++] = rail_rank(layout, rail, node, depth + 1);
    for (int i = 0; i < 2; i++)
        if (links.children[i] >= 0 && depth == hanging_depth(layout, node, i == 0))
            tree->children[tree->n_children++] = rail_rank(layout, rail, links.children[i], 0);
}
