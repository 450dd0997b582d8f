/* A small JSON file, read whole. Every failure is fatal, and gives the place. */
#ifndef MSOP_DECODE_DOCUMENT_H
#define MSOP_DECODE_DOCUMENT_H

#include "json/json.h"

enum { DOCUMENT_LIMIT = 64 << 20 };

struct document {
    const struct json *root;
    struct buffer text;
    struct json_parser parser;
};

void document_read(struct document *document, const char *path);
void document_free(struct document *document);

static inline int64_t document_offset(const struct document *document, const struct json *value)
{
    return value->raw.data - document->text.data;
}

#endif
