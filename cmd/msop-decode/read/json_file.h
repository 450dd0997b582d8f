/* A small JSON file, read whole. Every failure is fatal, and gives the place. */
#ifndef MSOP_DECODE_JSON_FILE_H
#define MSOP_DECODE_JSON_FILE_H

#include "json/json.h"

enum { JSON_FILE_LIMIT = 64 << 20 };

struct json_file {
    const struct json *root;
    struct buffer text;
    struct json_parser parser;
};

void json_file_read(struct json_file *document, const char *path);
void json_file_free(struct json_file *document);

#endif
