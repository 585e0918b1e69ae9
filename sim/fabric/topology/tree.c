#include "sim/fabric/topology/tree.h"

#include "sim/base/error.h"

#include <math.h>
#include <stdio.h>

enum { MOST_LINKS = 1 << 22, MOST_PORTS = 60000, HALF_RADIX = 32 };

static bool parse_counts(const char *text, int count, int *out)
{
    g_auto(GStrv) fields = g_strsplit(text, ",", count + 1);
    if ((int)g_strv_length(fields) != count)
        return false;
    for (int i = 0; i < count; i++) {
        gint64 value;
        if (!g_ascii_string_to_signed(g_strstrip(fields[i]), 10, 1, MOST_LINKS, &value, NULL))
            return false;
        out[i] = (int)value;
    }
    return true;
}

/* A double, since a mistyped shape can overflow any integer. */
static double count_at_level(const TreeShape *shape, int level)
{
    double count = 1;
    for (int i = 0; i < shape->n_levels; i++)
        count *= i < level ? shape->parents[i] : shape->children[i];
    return count;
}

static double count_links(const TreeShape *shape)
{
    double count = 0;
    for (int i = 0; i < shape->n_levels; i++)
        count += count_at_level(shape, i) * shape->parents[i] * shape->cables[i];
    return count;
}

static bool check_size(const char *text, const TreeShape *shape, GError **error)
{
    TreeShape wired = tree_of_adapters(shape);
    if (count_links(&wired) > MOST_LINKS)
        return error_bad_input(error, "tree '%s' has %.0f links; the limit is %d", text, count_links(&wired),
                               MOST_LINKS);
    for (int i = 0; i < wired.n_levels; i++) {
        int up = i + 1 < wired.n_levels ? wired.parents[i + 1] * wired.cables[i + 1] : 0;
        if (wired.children[i] * wired.cables[i] + up > MOST_PORTS)
            return error_bad_input(error, "tree '%s' has switches of over %d ports; add a level", text,
                                   MOST_PORTS);
    }
    return true;
}

bool tree_parse(const char *text, TreeShape *shape, GError **error)
{
    g_auto(GStrv) fields = g_strsplit(text, ";", 5);
    bool whole = g_strv_length(fields) == 4 && parse_counts(fields[0], 1, &shape->n_levels);
    if (whole && shape->n_levels > TREE_MAX_LEVELS)
        return error_bad_input(error, "tree '%s' has %d levels; the limit is %d", text, shape->n_levels,
                               TREE_MAX_LEVELS);
    if (!whole || !parse_counts(fields[1], shape->n_levels, shape->children) ||
        !parse_counts(fields[2], shape->n_levels, shape->parents) ||
        !parse_counts(fields[3], shape->n_levels, shape->cables))
        return error_bad_input(
            error,
            "tree '%s' is not LEVELS;CHILDREN;PARENTS;CABLES with a positive count for each "
            "level; \"2;4,8;1,2;1,1\" is 8 leaves of 4 nodes under 2 spines",
            text);
    if (shape->parents[0] != 1 || shape->cables[0] != 1)
        return error_bad_input(
            error,
            "tree '%s' gives a node several links; start PARENTS and CABLES with 1, and set "
            "hcas_per_node",
            text);
    return check_size(text, shape, error);
}

static int divide_up(int a, int b)
{
    return (a + b - 1) / b;
}

char *tree_that_fits(int n_nodes, int hcas_per_node, Rails rails, double oversubscription)
{
    int leaves_per_group = rails == RAILS_OPTIMISED ? hcas_per_node : 1;
    int ports_per_node = hcas_per_node / leaves_per_group;
    int group = 2;
    while (group * group < n_nodes && 2 * group * ports_per_node <= HALF_RADIX)
        group *= 2;
    int n_groups = MAX(2, divide_up(n_nodes, group));
    int uplinks = (int)ceil(group * ports_per_node / oversubscription);
    if ((gint64)n_groups * leaves_per_group <= 2 * HALF_RADIX)
        return g_strdup_printf("2;%d,%d;1,%d;1,1", group, n_groups, uplinks);
    int pod = MAX(1, HALF_RADIX / leaves_per_group);
    return g_strdup_printf("3;%d,%d,%d;1,%d,%d;1,1,1", group, pod, divide_up(n_groups, pod), uplinks,
                           pod * leaves_per_group);
}

char *tree_format(const TreeShape *shape)
{
    GString *text = g_string_new("");
    g_string_printf(text, "%d", shape->n_levels);
    const int *const lists[] = {shape->children, shape->parents, shape->cables};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (int i = 0; i < shape->n_levels; i++)
            g_string_append_printf(text, "%c%d", i ? ',' : ';', lists[list][i]);
    return g_string_free(text, false);
}

static bool has_a_leaf_for_each_rail(const TreeShape *shape)
{
    return shape->rails == RAILS_OPTIMISED && shape->n_levels > 1;
}

TreeShape tree_of_adapters(const TreeShape *shape)
{
    TreeShape wired = *shape;
    wired.children[has_a_leaf_for_each_rail(shape)] *= shape->hcas_per_node;
    wired.hcas_per_node = 1;
    return wired;
}

static int hca_at(const TreeShape *shape, int position)
{
    if (!has_a_leaf_for_each_rail(shape))
        return position;
    int leaf = position / shape->children[0];
    int node = leaf / shape->hcas_per_node * shape->children[0] + position % shape->children[0];
    return node * shape->hcas_per_node + leaf % shape->hcas_per_node;
}

static void add_devices(Topology *topology, const TreeShape *shape, const TreeShape *wired)
{
    static const char *const stems[TREE_MAX_LEVELS] = {"leaf", "spine", "core"};
    char name[32];
    for (int node = 0, count = (int)count_at_level(shape, 0); node < count; node++) {
        snprintf(name, sizeof name, "node%d", node);
        topology_add_node(topology, name);
        for (int rail = 0; rail < shape->hcas_per_node; rail++) {
            snprintf(name, sizeof name, "hca%d", rail);
            topology_add_hca(topology, name);
        }
    }
    for (int level = 1; level <= wired->n_levels; level++) {
        for (int i = 0, count = (int)count_at_level(wired, level); i < count; i++) {
            snprintf(name, sizeof name, "%s%d", stems[level - 1], i);
            topology_add_switch(topology, name);
        }
    }
}

/* Joins the switches of `level`, which start at `first`, to their parents. A switch's place in its level has
 * one digit for each level, lowest first, and a parent's differs from its child's in this level's alone. */
static void join_level(Topology *topology, const TreeShape *wired, int level, int first,
                       Generation generation)
{
    int count = (int)count_at_level(wired, level);
    int children = wired->children[level];
    int parents = wired->parents[level];
    int ports_down = wired->children[level - 1] * wired->cables[level - 1];
    int weight = 1;
    for (int i = 0; i < level; i++)
        weight *= wired->parents[i];
    for (int cable = 0; cable < wired->cables[level]; cable++) {
        for (int child = 0; child < count; child++) {
            for (int digit = 0; digit < parents; digit++) {
                int parent = child % weight + weight * (digit + parents * (child / weight / children));
                LinkEnd lower = {first + child, 1 + ports_down + digit + cable * parents};
                LinkEnd upper = {first + count + parent, 1 + child / weight % children + cable * children};
                topology_add_link(topology, lower, upper, USUAL_LANES, generation);
            }
        }
    }
}

Topology *tree_build(const TreeShape *shape, Generation generation)
{
    TreeShape wired = tree_of_adapters(shape);
    int n_hcas = (int)count_at_level(&wired, 0);
    int n_switches = 0;
    for (int level = 1; level <= wired.n_levels; level++)
        n_switches += (int)count_at_level(&wired, level);
    Topology *topology =
        topology_new(n_hcas / shape->hcas_per_node, n_hcas, n_switches, (int)count_links(&wired));
    add_devices(topology, shape, &wired);
    for (int position = 0; position < n_hcas; position++) {
        LinkEnd leaf = {position / wired.children[0], 1 + position % wired.children[0]};
        topology_add_link(topology, (LinkEnd){~hca_at(shape, position), 1}, leaf, USUAL_LANES, generation);
    }
    for (int level = 1, first = 0; level < wired.n_levels; level++) {
        join_level(topology, &wired, level, first, generation);
        first += (int)count_at_level(&wired, level);
    }
    topology_seal(topology);
    return topology;
}
