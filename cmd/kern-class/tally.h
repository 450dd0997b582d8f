/* Sums GPU time for each class, and for each name that has none. Writes both tables. */
#ifndef TALLY_H
#define TALLY_H

#include "classifier.h"
#include "kernels/overlaps.h"

struct sum {
    int64_t count, ns, waited_ns;
};

enum { TALLY_COLUMNS = 4 };

/* It must not move. */
struct tally {
    const struct classifier *classifier;
    struct table classes, unclassified;
    struct table_spec classes_spec;
    struct column class_columns[TALLY_COLUMNS];
    struct overlaps overlaps;
    struct sum *of_class;
    struct intern names;
    struct sum *of_name;
    size_t name_capacity;
    struct sum of_further_names; /* those that came when the list was full */
};

void tally_init(struct tally *tally, const struct classifier *classifier);
void tally_add(struct tally *tally, const struct record *work, uint32_t class_id);

static inline bool tally_absorb(struct tally *tally, const struct reader *reader,
                                const struct record *record)
{
    return table_absorb(&tally->classes, reader, record) ||
           table_absorb(&tally->unclassified, reader, record);
}

/* Writes the tables, and frees the tally. */
void tally_finish(struct tally *tally, struct writer *writer);

#endif
