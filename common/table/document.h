/*
 * Writes one JSON document, with its commas and indentation. Wherever a function takes a `key`,
 * that is NULL in an array, and after document_key().
 */
#ifndef TABLE_DOCUMENT_H
#define TABLE_DOCUMENT_H

#include "table/row.h"

/* Set the first two members, and leave the rest zero. */
struct document {
    struct buffer *out;
    bool indents; /* each item is on its own line; it may change between items */
    int depth, next_indent;
    bool has_items; /* the innermost open container */
    bool has_key;
};

/* Where the document does not indent: puts the next item on a new line, after `indent` spaces. */
static inline void document_break(struct document *json, int indent)
{
    json->next_indent = indent;
}

void document_key(struct document *json, struct text key);

/* Begins a value, and returns the buffer to which the caller adds it. */
struct buffer *document_value(struct document *json, const char *key);

/* Closing the outermost container ends the line. */
void document_open(struct document *json, const char *key, char bracket);
void document_close(struct document *json, char bracket);

static inline void document_open_line(struct document *json, int indent, const char *key,
                                      char bracket)
{
    document_break(json, indent);
    document_open(json, key, bracket);
}

/* These write null for what is absent or NULL. */
void document_cell(struct document *json, const char *key, struct cell cell);
void document_string(struct document *json, const char *key, const char *value);
void document_copy(struct document *json, const char *key, const struct json *value);

static inline void document_text(struct document *json, const char *key, struct text value)
{
    document_cell(json, key, cell_of_text(value));
}

/* Copies the members of a record, other than `kind` and `except`, which may be NULL. */
void document_members(struct document *json, const struct json *record, const char *except);

/* A record as an object, without its `kind`. NULL gives an empty object. */
void document_record(struct document *json, const char *key, const struct json *record);

/* The cells that a stored row has, as members. */
void document_cells(struct document *json, struct row row);

#endif
