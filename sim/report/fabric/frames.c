#include "sim/report/fabric/frames.h"

#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/fabric/running/counters.h"
#include "sim/fabric/topology/names.h"

#include <math.h>

enum { TIME, ATTEMPT, DEVICE, PORT, LINK, RATE, XMIT_DATA, RCV_DATA, XMIT_WAIT, FIRST_ERROR };
enum { MOST_FRAMES = 120, MOST_NOTES = 12 };

/* What the rows so far have said of a port. */
typedef struct {
    int link; /* -1 if the platform has none of that name */
    double time_s, words[2], errors, bytes_per_s;
    guint frame;
    double frame_bytes[2];
} PortState;

typedef struct {
    const Platform *platform;
    const FabricMap *map;
    GArray *frames;
    GHashTable *ports;   /* "device port" -> PortState */
    GPtrArray *narrowed; /* of PortState */
    double shortest_s;   /* of a frame */
    double sample_s;     /* of the rows being read */
    double complete_s;   /* of the last earlier sample that left no port out */
    int n_sample_rows;
} Reader;

static void frame_clear(void *data)
{
    g_free(((Frame *)data)->cells);
    g_ptr_array_unref(((Frame *)data)->notes);
}

static Frame *last_frame(const Reader *reader)
{
    return &g_array_index(reader->frames, Frame, reader->frames->len - 1);
}

static void add_note(Frame *frame, const char *subject, const char *what)
{
    if (frame->notes->len > MOST_NOTES)
        return;
    g_autofree char *note = g_strjoin(": ", subject, what, NULL);
    if (!g_ptr_array_find_with_equal_func(frame->notes, note, g_str_equal, NULL))
        g_ptr_array_add(frame->notes,
                        frame->notes->len < MOST_NOTES ? g_steal_pointer(&note) : g_strdup("..."));
}

static void mark(const Reader *reader, Frame *frame, int link, Trouble trouble)
{
    Cell *cell = &frame->cells[reader->map->line_of_link[link]];
    cell->trouble = MAX(cell->trouble, trouble);
}

static void mark_and_note(const Reader *reader, int link, Trouble trouble, const char *what)
{
    g_autofree char *name = platform_name(reader->platform, (Part){PART_LINK, link});
    mark(reader, last_frame(reader), link, trouble);
    add_note(last_frame(reader), name, what);
}

static bool is_narrowed(const Reader *reader, const PortState *port)
{
    return port->bytes_per_s + 1 < platform_topology(reader->platform)->links[port->link].bytes_per_s;
}

static void end_sample(Reader *reader)
{
    if (!reader->frames->len)
        return;
    if (reader->n_sample_rows >= MOST_QUIET_ROWS && isnan(platform_config(reader->platform)->port_interval_s))
        last_frame(reader)->is_partial = true;
    else
        reader->complete_s = reader->sample_s;
    for (guint i = reader->narrowed->len; i-- > 0;) {
        const PortState *port = reader->narrowed->pdata[i];
        g_autofree char *rate = quantity_describe(QUANTITY_RATE, port->bytes_per_s);
        g_autofree char *what = g_strconcat("narrowed to ", rate, NULL);
        if (is_narrowed(reader, port))
            mark_and_note(reader, port->link, TROUBLE_NARROWED, what);
        else
            g_ptr_array_remove_index(reader->narrowed, i);
    }
}

static void start_sample(Reader *reader, double time_s)
{
    if (!reader->frames->len || last_frame(reader)->to_s - last_frame(reader)->from_s >= reader->shortest_s) {
        Frame frame = {reader->sample_s, time_s, g_new0(Cell, reader->map->lines->len),
                       g_ptr_array_new_with_free_func(g_free)};
        g_array_append_val(reader->frames, frame);
    }
    last_frame(reader)->to_s = reader->sample_s = time_s;
    reader->n_sample_rows = 0;
}

static PortState *port_of(Reader *reader, char **fields)
{
    g_autofree char *key = g_strjoin(" ", fields[DEVICE], fields[PORT], NULL);
    PortState *port = g_hash_table_lookup(reader->ports, key);
    if (port)
        return port;
    Part link;
    port = g_new(PortState, 1);
    *port =
        (PortState){platform_find(reader->platform, PART_LINK, fields[LINK], &link, NULL) ? link.index : -1,
                    .bytes_per_s = INFINITY};
    g_hash_table_insert(reader->ports, g_steal_pointer(&key), port);
    return port;
}

/* Spreads the data evenly over the time in which it can have passed. */
static void add_data(const Reader *reader, PortState *port, int direction, double bytes)
{
    double from_s = fmax(port->time_s, reader->complete_s), length_s = reader->sample_s - from_s;
    for (guint i = reader->frames->len; i-- > 0 && bytes > 0;) {
        Frame *frame = &g_array_index(reader->frames, Frame, i);
        double share = length_s > 0 ? (frame->to_s - fmax(from_s, frame->from_s)) / length_s : 1;
        double in_frame = share * bytes + (i == port->frame ? port->frame_bytes[direction] : 0);
        Cell *cell = &frame->cells[reader->map->line_of_link[port->link]];
        cell->bytes = fmax(cell->bytes, in_frame);
        if (frame->from_s <= from_s)
            break;
    }
    const Frame *last = last_frame(reader);
    double share = length_s > 0 ? fmin(1, (last->to_s - last->from_s) / length_s) : 1;
    port->frame_bytes[direction] =
        share * bytes + (port->frame == reader->frames->len - 1 ? port->frame_bytes[direction] : 0);
}

static void update_port(Reader *reader, PortState *port, char **fields, int n_fields)
{
    for (int direction = 0; direction < 2; direction++) {
        double words = g_ascii_strtod(fields[XMIT_DATA + direction], NULL);
        add_data(reader, port, direction, fmax(0, words - port->words[direction]) * BYTES_PER_WORD);
        port->words[direction] = words;
    }
    double errors = 0;
    for (int field = FIRST_ERROR; field < n_fields; field++)
        errors += g_ascii_strtod(fields[field], NULL);
    if (errors > port->errors)
        mark_and_note(reader, port->link, TROUBLE_ERRORS, "error counters rose");
    bool was_narrowed = is_narrowed(reader, port);
    port->bytes_per_s = g_ascii_strtod(fields[RATE], NULL);
    if (!was_narrowed && is_narrowed(reader, port))
        g_ptr_array_add(reader->narrowed, port);
    port->errors = errors;
    port->time_s = reader->sample_s;
    port->frame = reader->frames->len - 1;
}

static bool take_row(char **fields, int n_fields, int line G_GNUC_UNUSED, void *data, GError **error)
{
    Reader *reader = data;
    double time_s;
    if (n_fields < FIRST_ERROR)
        return error_bad_input(error, "expected at least %d comma-separated fields", FIRST_ERROR);
    if (!number_parse(fields[TIME], &time_s) || !(time_s > 0 && isfinite(time_s)))
        return true;
    if (time_s > reader->sample_s) {
        end_sample(reader);
        start_sample(reader, time_s);
    }
    reader->n_sample_rows++;
    PortState *port = port_of(reader, fields);
    if (port->link >= 0)
        update_port(reader, port, fields, n_fields);
    return true;
}

/* Counters show that a link went down, but not for how long. */
static GArray *links_downed_by(const Platform *platform, const Span *fault)
{
    static const char *const kinds[] = {"link-down", "switch-failure", "hca-failure", "node-crash", NULL};
    static const PartKind targets[] = {PART_LINK, PART_SWITCH, PART_NODE, PART_HCA};
    Part part;
    for (size_t i = 0; i < G_N_ELEMENTS(targets) && g_strv_contains(kinds, fault->name); i++)
        if (platform_find(platform, targets[i], fault->target, &part, NULL))
            return topology_links_of(platform_topology(platform), part);
    return g_array_new(FALSE, FALSE, sizeof(int));
}

static void mark_fault(const Reader *reader, const Span *fault)
{
    g_autoptr(GArray) links = links_downed_by(reader->platform, fault);
    for (guint i = 0; i < reader->frames->len; i++) {
        Frame *frame = &g_array_index(reader->frames, Frame, i);
        if (fault->from_s >= frame->to_s || fault->to_s < frame->from_s)
            continue;
        add_note(frame, fault->target, fault->name);
        for (guint j = 0; j < links->len; j++)
            mark(reader, frame, g_array_index(links, int, j), TROUBLE_DOWN);
    }
}

GArray *frames_read(const RunView *run, const Platform *platform, const FabricMap *map, GError **error)
{
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_array_set_clear_func(frames, frame_clear);
    g_autoptr(GHashTable) ports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) narrowed = g_ptr_array_new();
    Reader reader = {platform, map, frames, ports, narrowed, run->series->end_s / MOST_FRAMES};
    g_autofree char *path = g_build_filename(run->folder, "ports.csv", NULL);
    if (!csv_read_rows(path, take_row, &reader, error))
        return NULL;
    end_sample(&reader);
    for (guint i = 0; i < run->spans->len && g_array_index(run->spans, Span, i).kind == SPAN_FAULT; i++)
        mark_fault(&reader, &g_array_index(run->spans, Span, i));
    return g_steal_pointer(&frames);
}
