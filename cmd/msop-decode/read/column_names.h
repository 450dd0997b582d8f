/*
 * Names for tables and columns, made from headings that can be anything. They hold lower-case
 * letters, digits and underscores, and no two from one set are alike.
 */
#ifndef MSOP_DECODE_COLUMN_NAMES_H
#define MSOP_DECODE_COLUMN_NAMES_H

#include "base/buffer.h"
#include "base/intern.h"

struct spelling {
    size_t limit;            /* a name this long takes no more */
    bool keeps_percent;      /* "Rate(%)" is rate_pct */
    bool splits_at_capitals; /* "RealStallCycles" is real_stall_cycles */
};

/* Appends the heading's words. */
void identifier_spell(struct buffer *name, struct text heading, struct spelling spelling);

/* All zero is empty. */
struct identifiers {
    struct intern taken;
    int64_t *repeats; /* of each */
    size_t capacity;
};

/* Numbers the name if it is taken or reserved, and frees the buffer. `reserved` ends in a NULL. */
const char *identifiers_claim(struct identifiers *set, struct buffer *name,
                              const char *const *reserved);

/*
 * "Hit Rate(%)" is "hit_rate_pct", then "hit_rate_pct_2". None is a field that rows have anyway.
 * The result lasts as long as the set.
 */
const char *identifiers_make(struct identifiers *set, const char *prefix, struct text heading);

void identifiers_free(struct identifiers *set);

#endif
