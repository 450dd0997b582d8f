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
    size_t first_member, member_count; /* in `members`; a report is its own only member */
    size_t first_table, table_count;   /* in `tables` */
    size_t record_count;
};

struct inputs {
    struct merge_input *items;
    size_t count, capacity;
    struct source **members;
    size_t member_count, member_capacity;
    uint32_t *tables; /* the wanted tables of each input, as numbered by `table_ids` */
    size_t table_count, table_capacity;
    struct intern table_ids, files;
    struct spool records;

    size_t next, records_left;
    struct reader position; /* of the latest record replayed; good only for reader_die() */
    struct record_parser *parser;
    struct record record;
    struct buffer line;
};

/* Reads every source. They are allocated from `sources`, but not added to it. */
void inputs_read(struct inputs *inputs, struct reader *reader, struct source_list *sources,
                 const struct list *wanted);

/* The replay: each input that `is_counted`, and then each of its tables, rows and notes. */
const struct merge_input *inputs_next_counted(struct inputs *inputs);
const struct record *inputs_replay(struct inputs *inputs);

/* The header that a table had before any merge. NULL for a table that a merge made up itself. */
const struct json *input_measured_table(const struct merge_input *input, const struct json *header,
                                        enum part *part);

void inputs_free(struct inputs *inputs);

#endif
