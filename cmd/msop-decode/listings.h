/* The long tables of the source page, from which a source explorer can be drawn. */
#ifndef MSOP_DECODE_LISTINGS_H
#define MSOP_DECODE_LISTINGS_H

#include "links.h"
#include "section.h"

struct listings {
    struct section *section;
    const struct code *code;
    struct links links;

    struct buffer members; /* for the view: which table plays which part */
    struct buffer ids;     /* with spaces between */
    int64_t oddities;
};

/* A table that would have no rows is left out. */
void listings_write(struct listings *listings);

/* The rest is for its writers. */

#define FILE_KEY                                                                                   \
    {                                                                                              \
        "file", "File", .key = true                                                                \
    }
#define LINE_KEY                                                                                   \
    {                                                                                              \
        "line", "Line", .key = true                                                                \
    }
#define INSTRUCTION_KEY                                                                            \
    {                                                                                              \
        "instruction", "No.", .help = "its place in order of address, from 1", .key = true         \
    }

/* A table that starts with its first row. Its id is "source_" and the part that it plays. */
struct part {
    struct listings *listings;
    struct table_spec spec;
    struct table table;
};

struct table *part_open(struct part *part);
void part_add_row(struct part *part);

void listings_write_line_figures(struct listings *listings);
void listings_write_instruction_figures(struct listings *listings);

#endif
