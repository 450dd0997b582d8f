/*
 * Passes records on with their tags, or holds them back while the tags are in doubt.
 *
 * Steps of a fallback rule stand only if the source has no better ones, which may first appear at
 * any point. If they do, all that was held came before the first true step, and loses its tags.
 */
#ifndef BACKLOG_H
#define BACKLOG_H

#include "steps.h"
#include "stream/filter.h"
#include "stream/held.h"

/* Set `filter`, and leave the rest zero. */
struct backlog {
    struct filter *filter;
    bool holding;
    struct held held;
};

/* Starts to hold back what is added. */
void backlog_hold(struct backlog *backlog, size_t memory);

/* The tag is ignored unless the record is GPU work. */
void backlog_add(struct backlog *backlog, const struct record *record, struct tag tag);

/* Writes what was held, if anything, and stops holding. */
void backlog_release(struct backlog *backlog, bool keep_tags);

#endif
