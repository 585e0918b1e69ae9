/* Documents to and from YAML. */
#pragma once

#include "sim/scenario/document.h"

/* An empty file gives an empty map. */
Doc *doc_read_file(const char *path, GError **error);

/* A value typed on the command line: a YAML list or map if it reads as one, else `text` itself. */
Doc *doc_read_argument(const char *text, const Doc *source);

/* The caller frees it. */
char *doc_to_yaml(const Doc *doc, GError **error);
