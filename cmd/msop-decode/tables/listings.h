/* The long tables of the source page, from which a source explorer can be drawn. */
#ifndef MSOP_DECODE_LISTINGS_H
#define MSOP_DECODE_LISTINGS_H

#include "../read/line_links.h"
#include "section.h"

struct listings {
    struct section *section;
    const struct code *code;
    struct links links;

    struct rows rows;         /* the one being written */
    struct buffer ids, roles; /* of those written, for section_view() */
};

/* A table that would have no rows is left out. */
void listings_write(struct listings *listings);

#endif
