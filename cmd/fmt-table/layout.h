/* Fits the columns of a listing to the page: which are shown, and how wide. */
#ifndef LAYOUT_H
#define LAYOUT_H

#include "listing.h"

enum { COLUMN_GAP = 2, BAR_WIDTH = 10, TREE_INDENT = 2 };

struct slot {
    bool shown;
    size_t width;
    size_t cell_width; /* of the widest cell, unshortened */
    size_t unit_width; /* of the widest unit, with its space; units are padded to it */
    struct buffer title;
    struct text heading[2]; /* the title on two lines; the upper is empty if one will do */
};

struct layout {
    const struct listing *listing;
    struct slot *slots; /* one for each column of the listing */
    size_t names;       /* the column that says most about a row, or NO_COLUMN */
    size_t bar;         /* the share that a bar follows, or NO_COLUMN */
};

void layout_init(struct layout *layout, const struct listing *listing);
void layout_free(struct layout *layout);

/* The width of the unit in a number's text, with the space in front of it. */
size_t layout_unit_width(struct text number);

#endif
