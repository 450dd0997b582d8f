/*
 * Links from words of a report to places on the timeline, or to rows. A buffer of links holds a
 * JSON array, or nothing. See profpipe-stream(5).
 */
#ifndef TABLE_LINKS_H
#define TABLE_LINKS_H

#include "stream/writer.h"

/* It means the longest event that fits. All that is zero is left open. */
struct place {
    const char *field; /* has `value` */
    struct text value;
    bool is_critical, has_start, has_length;
    int64_t ts_ns, dur_ns;
    bool is_judged;             /* an event of the steps that were judged comes first */
    struct text source, device; /* of one member of a job */
    bool has_rank;
    int64_t rank;
    const char *table; /* The place is instead a row of this, and `field` is a column. */
};

/*
 * GPU work by its "name" or "class". Copies, fills and graphs are classes by their kind. Work on
 * the critical path is sought in the steps that were judged.
 */
struct place place_of_label(const char *field, struct text value, bool is_critical);

/* Links must come in the order in which their words stand in the text. */
void links_add(struct buffer *links, struct text words, struct place place);

void links_join(struct buffer *links, struct text others);

/* Adds the field `links` to the record, if there are any, and frees them. */
void links_write(struct buffer *links, struct writer *writer);

#endif
