/*
 * Passes records on with their tags, or holds them back while the tags are in doubt.
 *
 * Steps of a fallback rule stand only if the source has no better ones, which may first appear at
 * any point. If they do, all that was held came before the first true step, and loses its tags.
 */
#ifndef PENDING_TAGS_H
#define PENDING_TAGS_H

#include "steps.h"
#include "stream/filter.h"
#include "stream/held.h"

/* Set `filter`, and leave the rest zero. */
struct pending {
    struct filter *filter;
    bool holding;
    struct held held;
};

/* Starts to hold back what is added. */
void pending_hold(struct pending *pending, size_t memory);

/* The tag is ignored unless the record is GPU work. */
void pending_add(struct pending *pending, const struct record *record, struct tag tag);

/* Writes what was held, if anything, and stops holding. */
void pending_release(struct pending *pending, bool keep_tags);

#endif
