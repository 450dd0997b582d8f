/*
 * The reports and earlier merges that were given. A sum cannot be taken back, so their records wait
 * until it is known which inputs repeat others.
 */
#ifndef INPUTS_H
#define INPUTS_H

#include "io/spool.h"
#include "merged_table.h"

struct merge_input {
    const char *file;
    struct source *source;
    bool is_selection; /* span-filter chose among the events of one of its sources */
    bool is_merged, is_counted;
    struct source_list sources; /* a report is its own only member */
    uint32_t *tables;           /* those that are wanted, as numbered by `table_ids` */
    size_t table_count, table_capacity;
    size_t record_count;
};

/* All zero to begin with. */
struct inputs {
    struct merge_input *items;
    size_t count, capacity;
    struct intern table_ids, files;
    struct spool records;   /* the tables, rows and notes of each input in turn */
    struct reader position; /* of the latest record replayed; good only for reader_die() */
};

/* Reads every source. None is added to `sources` yet. */
void inputs_read(struct inputs *inputs, struct reader *reader, const struct list *wanted);

/* The next of `records`, which must be one of this input's. */
const struct record *inputs_replay(struct inputs *inputs, const struct merge_input *input);

/* The header that a table had before any merge. NULL for a table that a merge made up itself. */
const struct json *input_measured_table(const struct merge_input *input, const struct json *header,
                                        enum part *part);

#endif
