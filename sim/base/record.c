#include "sim/base/record.h"

#include <string.h>
#include <sys/uio.h>

enum { N_STRINGS = 3, RECORD_MAGIC = 0x46524543 };

/* Followed by the three strings, each with its terminator. */
typedef struct {
    guint32 magic;
    guint32 lengths[N_STRINGS];
    gint32 kind, index;
    double time_s;
    double values[2];
} Header;

typedef struct {
    Recorder recorder;
    int fd;
} FdRecorder;

void record_event(Recorder *recorder, double time_s, const char *event, const char *target,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    record(recorder,
           (Record){RECORD_EVENT, .time_s = time_s, .name = event, .target = target, .text = detail});
}

static void write_to_fd(Recorder *recorder, const Record *item)
{
    Header header = {RECORD_MAGIC, {0},          item->kind,
                     item->index,  item->time_s, {item->values[0], item->values[1]}};
    const char *strings[N_STRINGS] = {item->name, item->target, item->text};
    struct iovec parts[1 + N_STRINGS] = {{&header, sizeof header}};
    for (int i = 0; i < N_STRINGS; i++) {
        const char *string = strings[i] ? strings[i] : "";
        header.lengths[i] = (guint32)strlen(string) + 1;
        parts[1 + i] = (struct iovec){(void *)string, header.lengths[i]};
    }
    /* A signal can cut a long write to a pipe short. */
    for (int first = 0; first <= N_STRINGS;) {
        ssize_t written = writev(((FdRecorder *)recorder)->fd, &parts[first], 1 + N_STRINGS - first);
        if (written < 0)
            return;
        for (; first <= N_STRINGS && (size_t)written >= parts[first].iov_len; first++)
            written -= (ssize_t)parts[first].iov_len;
        if (first <= N_STRINGS)
            parts[first] =
                (struct iovec){(char *)parts[first].iov_base + written, parts[first].iov_len - written};
    }
}

Recorder *recorder_new_for_fd(int fd)
{
    FdRecorder *made = g_new(FdRecorder, 1);
    *made = (FdRecorder){{write_to_fd}, fd};
    return &made->recorder;
}

gssize record_decode(const guint8 *bytes, gsize length, Record *out)
{
    Header header;
    if (length < sizeof header)
        return 0;
    memcpy(&header, bytes, sizeof header);
    if (header.magic != RECORD_MAGIC || header.kind < 0 || header.kind > RECORD_END)
        return -1;
    const char *strings[N_STRINGS];
    gsize end = sizeof header;
    for (int i = 0; i < N_STRINGS; i++) {
        strings[i] = (const char *)bytes + end;
        end += header.lengths[i];
        if (end > length)
            return 0;
        if (header.lengths[i] == 0 || bytes[end - 1] != 0)
            return -1;
    }
    *out = (Record){header.kind, header.index, header.time_s, {header.values[0], header.values[1]},
                    strings[0],  strings[1],   strings[2]};
    return (gssize)end;
}
