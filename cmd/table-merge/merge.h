/* All that has been learnt from the sources, be they plain reports or earlier merges. */
#ifndef MERGE_H
#define MERGE_H

#include "inputs.h"
#include "ledger.h"
#include "notebook.h"

/* The first line of a merge. Its name is fixed, since it is written before anything is read. */
#define MERGE_BEGIN                                                                                \
    "{\"kind\":\"begin\",\"format\":1,\"source\":\"Merged profiles\",\"events\":false,"            \
    "\"merged\":true}"

struct merge {
    bool by_source;
    struct list wanted; /* the ids of the tables to merge; none for all */

    struct roster roster;
    struct notebook notebook;
    struct intern ids;
    struct ledger **ledgers; /* in their final order after merge_settle() */
    size_t ledger_capacity;
};

/* Adds the inputs that count. */
void merge_read(struct merge *merge, struct inputs *inputs);

/* Call it between the last source and any output. */
void merge_settle(struct merge *merge);

void merge_free(struct merge *merge);

#endif
