/* The tables of busy and idle time: `gpu`, and the columns that join kern-steps' `steps`. */
#ifndef USAGE_TABLES_H
#define USAGE_TABLES_H

#include "activity.h"
#include "table/write.h"

enum { STEP_COLUMN_COUNT = 7 };

/* It must not move. */
struct step_table {
    struct column columns[STEP_COLUMN_COUNT];
    struct table_spec spec;
    struct table table;
    bool is_upstream;
};

void step_table_init(struct step_table *steps);

/* As table_absorb(). */
bool step_table_absorb(struct step_table *steps, const struct reader *reader,
                       const struct record *record);

/* Writes the table, if the source has steps, and frees it. */
void step_table_finish(struct step_table *steps, const struct activity *activity,
                       struct writer *writer);

void usage_write_devices(const struct activity *activity, struct writer *writer);

/* Sets a cell to a device's id, as its work gave it. */
void usage_set_device(struct table *table, size_t column, const struct activity *activity,
                      uint32_t device);

#endif
