#include "sim/fabric/formats/text_file.h"

#include "sim/base/error.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { MOST_MEBIBYTES = 512 };

static bool read_all(const char *path, GString *bytes, GError **error)
{
    gzFile stream = gzopen(path, "rbe");
    if (!stream)
        return error_bad_input(error, "cannot read %s: %s", path, g_strerror(errno));
    char block[1 << 14];
    int length;
    while ((length = gzread(stream, block, sizeof block)) > 0 && bytes->len >> 20 < MOST_MEBIBYTES)
        g_string_append_len(bytes, block, length);
    int read_errno = errno;
    int status;
    gzerror(stream, &status);
    gzclose(stream);
    if (length > 0)
        return error_bad_input(error, "%s holds over %d MiB, which is the limit", path, MOST_MEBIBYTES);
    if (status == Z_ERRNO)
        return error_bad_input(error, "cannot read %s: %s", path, g_strerror(read_errno));
    if (status != Z_OK) {
        int line = 1;
        for (gsize i = 0; i < bytes->len; i++)
            line += bytes->str[i] == '\n';
        return error_bad_input(error, "%s:%d: the compressed file is truncated or damaged; copy it again",
                               path, line);
    }
    return true;
}

static char *decode(const char *path, const GString *bytes, GError **error)
{
    if (g_str_has_prefix(bytes->str, "\xff\xfe") || g_str_has_prefix(bytes->str, "\xfe\xff")) {
        char *text = g_convert(bytes->str, (gssize)bytes->len, "UTF-8", "UTF-16", NULL, NULL, NULL);
        if (text)
            return text;
    } else if (strlen(bytes->str) == bytes->len) {
        return g_utf8_make_valid(bytes->str, (gssize)bytes->len);
    }
    error_bad_input(error, "%s is not a text file; save it as UTF-8", path);
    return NULL;
}

/* Drops colours and byte-order marks, and turns every kind of line end and space into the plain one. */
static void clean(char *text)
{
    char *kept = text;
    for (const char *next = text; *next;) {
        if (next[0] == '\033' && next[1] == '[') {
            next += 2 + strspn(next + 2, "0123456789;?");
            next += g_ascii_isalpha(*next);
        } else if (next[0] == '\r') {
            next += strspn(next, "\r");
            next += *next == '\n';
            *kept++ = '\n';
        } else if (next[0] == '\xc2' && next[1] == '\xa0') {
            next += 2;
            *kept++ = ' ';
        } else if (next[0] == '\xef' && next[1] == '\xbb' && next[2] == '\xbf') {
            next += 3;
        } else {
            *kept++ = *next++;
        }
    }
    *kept = '\0';
}

TextFile *text_file_read(const char *path, GError **error)
{
    g_autoptr(GString) bytes = g_string_new("");
    char *text = read_all(path, bytes, error) ? decode(path, bytes, error) : NULL;
    if (!text)
        return NULL;
    clean(text);
    TextFile *file = g_new(TextFile, 1);
    *file = (TextFile){path, text, g_ptr_array_new()};
    while (text && *text) {
        char *line = strsep(&text, "\n");
        g_ptr_array_add(file->lines, g_strstrip(line));
    }
    return file;
}

void text_file_free(TextFile *file)
{
    g_ptr_array_unref(file->lines);
    g_free(file->bytes);
    g_free(file);
}

bool text_file_blame(const TextFile *file, int line, GError **error)
{
    g_prefix_error(error, "%s:%d: ", file->path, line + 1);
    return false;
}

bool text_file_refuse(const TextFile *file, int line, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FAULTLINE_ERROR, ERROR_BAD_INPUT, format, arguments));
    va_end(arguments);
    return text_file_blame(file, line, error);
}
