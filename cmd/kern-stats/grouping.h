/* The fields that work is grouped by. Their values are packed into one string, the group's key. */
#ifndef GROUPING_H
#define GROUPING_H

#include "cli/list.h"
#include "stream/writer.h"

struct grouping_field {
    const char *name;
    enum field known; /* or FIELD_UNKNOWN */
    char *stand_in;   /* the value of work that lacks it */
    bool seen;        /* in this source */
};

struct grouping {
    struct grouping_field *fields;
    size_t count;
    uint64_t known_fields;
    bool goes_by_model; /* the fields are all known, and none is a time */
    bool has_work;
    struct buffer key, scratch;
};

/* The names are borrowed. One that cannot name a column is fatal. */
void grouping_init(struct grouping *grouping, const struct list *names);

/* Valid until the next call. */
struct text grouping_key(struct grouping *grouping, const struct record *work);

/* Removes the next field's value from the front of a key. */
struct value grouping_take_value(struct text *key);

/* Warns of each field that none of the source's work had, and starts afresh. */
void grouping_end_source(struct grouping *grouping, struct writer *writer);

#endif
