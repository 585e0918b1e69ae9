#include "sim/fabric/formats/ibnetdiscover.h"

#include "sim/fabric/formats/fields.h"

#include <string.h>

enum { MOST_PORTS = 255 };

#define CUT_SHORT "; is the line cut short or wrapped?"

static DeviceKind kind_of(const char *word)
{
    char letter = g_ascii_toupper(*word);
    return letter == 'S' ? DEVICE_SWITCH : letter == 'R' ? DEVICE_ROUTER : DEVICE_ADAPTER;
}

/* `speed` is a generation, a lane's Gb/s as ibdiagnet gives it, or ??? for unknown. */
static bool read_rate(const char *width, const char *speed, Plug *plug)
{
    static const char *const lane_speeds[GENERATION_COUNT] = {"2.5", "5",  "10",  "",   "14",
                                                              "25",  "50", "100", "200"};
    if (*speed == '?')
        return true;
    for (int i = 0; *speed && i < GENERATION_COUNT; i++)
        if (strcmp(speed, lane_speeds[i]) == 0)
            speed = generation_names[i];
    return *speed && link_rate_parse(width, &plug->lanes, &plug->generation) &&
           link_rate_parse(speed, &plug->lanes, &plug->generation);
}

/* A file may hold the same line twice, but not two cables in one port. */
static bool plug_in(Survey *survey, Device *device, int number, Plug plug, GError **error)
{
    if (MIN(number, plug.peer_number) < 1 || MAX(number, plug.peer_number) > MOST_PORTS)
        return text_file_refuse(survey->file, plug.line, error, "ports are numbered from 1 to %d",
                                MOST_PORTS);
    Plug *socket = device_plug(device, number);
    if (socket->peer && (socket->peer != plug.peer || socket->peer_number != plug.peer_number))
        return text_file_refuse(survey->file, plug.line, error,
                                "port %d of %s already has a cable, from line %d", number, device->id,
                                socket->line + 1);
    *socket = plug;
    return true;
}

typedef struct {
    Survey *survey;
    GRegex *header, *cable, *rate;
    Device *device; /* whose record is open */
    int n_ports;
    int rated_line, unrated_line; /* the last of each, or -1 */
} RecordReader;

static bool read_header(RecordReader *reader, int line, const Fields *fields, GError **error)
{
    enum { KIND = 1, PORTS, ID, COMMENT, DESCRIPTION };
    Device *device = reader->device = survey_device(reader->survey, fields->text[ID]);
    if (device->line >= 0)
        return text_file_refuse(reader->survey->file, line, error, "%s already has a record, at line %d",
                                device->id, device->line + 1);
    if (*fields->text[COMMENT] == '"' && !strchr(fields->text[COMMENT] + 1, '"'))
        return text_file_refuse(reader->survey->file, line, error, "the description has no end" CUT_SHORT);
    device->kind = kind_of(fields->text[KIND]);
    device->line = line;
    device->description = g_strdup(*fields->text[DESCRIPTION] ? fields->text[DESCRIPTION] : device->id);
    device->guid = *device->id && device->id[1] == '-' ? g_ascii_strtoull(device->id + 2, NULL, 16) : 0;
    reader->n_ports = fields_int(fields, PORTS);
    return true;
}

static bool read_cable(RecordReader *reader, int line, GError **error)
{
    enum { PORT = 1, GUID, PEER, PEER_PORT, COMMENT, LID };
    const TextFile *file = reader->survey->file;
    g_auto(Fields) fields = {0};
    g_auto(Fields) rate = {0};
    if (!fields_match(&fields, reader->cable, file->lines->pdata[line]))
        return text_file_refuse(file, line, error, "expected [PORT] \"PEER\"[PORT]" CUT_SHORT);
    if (!reader->device)
        return text_file_refuse(file, line, error,
                                "this port belongs to no Switch or Ca line; is the start missing?");
    if (fields_int(&fields, PORT) > reader->n_ports)
        return text_file_refuse(file, line, error, "%s has only %d ports", reader->device->id,
                                reader->n_ports);
    Plug plug = {survey_device(reader->survey, fields.text[PEER]), fields_int(&fields, PEER_PORT),
                 .guid = fields_hex(&fields, GUID), .lid = fields_int(&fields, LID), .line = line};
    bool is_rated = fields_match(&rate, reader->rate, fields.text[COMMENT]);
    if (is_rated && !read_rate(rate.text[1], rate.text[2], &plug))
        return text_file_refuse(file, line, error, "'%s%s' is not a link's width and speed" CUT_SHORT,
                                rate.text[1], rate.text[2]);
    *(is_rated ? &reader->rated_line : &reader->unrated_line) = line;
    return plug_in(reader->survey, reader->device, fields_int(&fields, PORT), plug, error);
}

/* A prompt may start with a bracket too, but not with a number in brackets. */
static bool starts_like_a_cable(const char *text)
{
    size_t digits = strspn(text + (*text == '['), "0123456789");
    return *text == '[' && (text[1 + digits] == '\0' || (digits && text[1 + digits] == ']'));
}

bool ibnetdiscover_read_records(Survey *survey, GError **error)
{
    const TextFile *file = survey->file;
    g_autoptr(GRegex) header =
        fields_pattern("^(Switch|Ca|Hca|Rt)\\s+(\\d{1,3})\\s+\"([^\"]+)\"\\s*#?\\s*(\"(.*)\".*|.*)");
    g_autoptr(GRegex) cable =
        fields_pattern("^\\[(\\d{1,3})\\](?:\\[ext \\d+\\])?\\s*(?:\\((\\w+)\\))?\\s*"
                       "\"([^\"]+)\"\\s*\\[(\\d{1,3})\\][^#]*(#\\s*(?:lid\\s+(\\d{1,5}))?.*)?");
    g_autoptr(GRegex) rate = fields_pattern("\\s(\\d+x)\\s?([\\w.?]*)[^\"]*$");
    RecordReader reader = {survey, header, cable, rate, .rated_line = -1, .unrated_line = -1};
    g_auto(Fields) fields = {0};
    for (int line = 0; line < (int)file->lines->len; line++) {
        const char *text = file->lines->pdata[line];
        bool read = starts_like_a_cable(text)
                        ? read_cable(&reader, line, error)
                        : !fields_match(&fields, header, text) || read_header(&reader, line, &fields, error);
        if (!read)
            return false;
    }
    if (reader.rated_line >= 0 && reader.unrated_line >= 0)
        return text_file_refuse(file, reader.unrated_line, error,
                                "unlike line %d, this one gives no width and speed" CUT_SHORT,
                                reader.rated_line + 1);
    return true;
}

static Device *device_of_port(Survey *survey, const char *kind, guint64 guid, const char *description)
{
    g_autofree char *id = g_strdup_printf("%c-%016" G_GINT64_MODIFIER "x", "SHR"[kind_of(kind)], guid);
    Device *device = survey_device(survey, id);
    device->kind = kind_of(kind);
    device->guid = guid;
    if (!device->description)
        device->description = g_strdup(description);
    return device;
}

static bool read_port(Survey *survey, int line, const Fields *fields, GError **error)
{
    enum {
        KIND = 1,
        LID,
        PORT,
        GUID,
        WIDTH,
        SPEED,
        PEER_KIND,
        PEER_PORT,
        PEER_GUID,
        NAME,
        PEER_NAME,
        LONE_NAME
    };
    bool is_cabled = *fields->text[PEER_KIND];
    Device *device = device_of_port(survey, fields->text[KIND], fields_hex(fields, GUID),
                                    fields->text[is_cabled ? NAME : LONE_NAME]);
    device->line = line;
    if (!is_cabled)
        return true;
    Plug plug = {device_of_port(survey, fields->text[PEER_KIND], fields_hex(fields, PEER_GUID),
                                fields->text[PEER_NAME]),
                 fields_int(fields, PEER_PORT), .guid = device->guid, .lid = fields_int(fields, LID),
                 .line = line};
    if (!read_rate(fields->text[WIDTH], fields->text[SPEED], &plug))
        return text_file_refuse(survey->file, line, error, "'%s %s' is not a link's width and speed",
                                fields->text[WIDTH], fields->text[SPEED]);
    return plug_in(survey, device, fields_int(fields, PORT), plug, error);
}

/* A report of part of a fabric names switches at its edge that have no lines of their own. */
static bool plug_in_edge(Survey *survey, GError **error)
{
    for (guint i = 0; i < survey->devices->len; i++) {
        Device *device = survey->devices->pdata[i];
        for (int number = 0; device->line >= 0 && number < (int)device->plugs->len; number++) {
            Plug plug = *device_plug(device, number);
            if (plug.peer && plug.peer->line < 0 && plug.peer->kind == DEVICE_SWITCH &&
                device->kind == DEVICE_SWITCH &&
                !plug_in(survey, plug.peer, plug.peer_number, (Plug){device, number, .line = plug.line},
                         error))
                return false;
        }
    }
    return true;
}

bool ibnetdiscover_read_ports(Survey *survey, GError **error)
{
    const TextFile *file = survey->file;
    g_autoptr(GRegex) start = fields_pattern("^(SW|CA|RT)\\s+\\d");
    g_autoptr(GRegex) port =
        fields_pattern("^(SW|CA|RT)\\s+(\\d{1,5})\\s+(\\d{1,3})\\s+0x(\\w+)\\s+(\\S+)\\s+(\\S+)\\s+"
                       "(?:-\\s+(SW|CA|RT)\\s+\\d+\\s+(\\d{1,3})\\s+0x(\\w+)\\s+\\(\\s*'(.*)'\\s+-\\s+'(.*)'"
                       "\\s*\\)|'(.*)')");
    g_auto(Fields) fields = {0};
    for (int line = 0; line < (int)file->lines->len; line++) {
        const char *text = file->lines->pdata[line];
        if (!g_regex_match(start, text, 0, NULL))
            continue;
        if (!fields_match(&fields, port, text))
            return text_file_refuse(file, line, error,
                                    "this is not a whole line of ibnetdiscover -p" CUT_SHORT);
        if (!read_port(survey, line, &fields, error))
            return false;
    }
    return plug_in_edge(survey, error);
}
