/*
 * Writes the same fields as CSV or as JSON. What has no value is an empty cell, or null.
 *
 * In JSON a field's key is `name`, with "trace1_" or "trace2_" in front if it is a trace's. The
 * name is NULL in an array. CSV ignores names.
 */
#ifndef FIELDS_H
#define FIELDS_H

#include "comparison.h"
#include "fraction.h"
#include "table/csv.h"
#include "table/document.h"

struct fields {
    bool is_csv;
    struct csv_writer csv;
    struct document json;
};

/* The CSV header, in which a leading '1' or '2' stands for a trace's label. */
void fields_header(struct fields *out, const char *const *names, size_t count);

/* JSON only. It ends with document_close(). */
void field_open(struct fields *out, enum trace trace, const char *name, char bracket);

void field_cell(struct fields *out, enum trace trace, const char *name, struct cell cell);

/* A count or a time from the row, which may be absent. */
void field_amount(struct fields *out, enum trace trace, const char *name, struct row row,
                  const char *column);

/* CSV has this many decimals. JSON has as many as it needs, up to six. */
void field_fraction(struct fields *out, enum trace trace, const char *name,
                    struct fraction fraction, int decimals);

#endif
