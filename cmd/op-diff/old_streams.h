/*
 * Streams of version 0.1 lack some fields of the operator tables; see profpipe-stream(5). Each
 * field_*() function gives such a field of a row, and works it out from the others if it is absent.
 */
#ifndef OLD_STREAMS_H
#define OLD_STREAMS_H

#include "table/row.h"

/* Of a row of `op`. */
struct text field_core_type(struct row op);

/* Of a row of `pipes`. */
struct text field_share_basis(struct row pipe);

/* Of a row of `memory_summary`, for a kernel with this `core_type`. */
struct text field_bandwidth_basis(struct row path, struct text core_type);

/* Of a row of `block_summary`. */
struct text field_core(struct row subcore);

/* In place of `stem`. The name must be followed by a NUL. */
struct text old_stem(struct text name);

/* What the other records of such a stream tell in place of `simulated`, `dur_ns` and
 * `unknown_unit`. */
struct old_launch {
    bool is_simulated, has_unknown_unit;
    int64_t span_ns;
};

void old_launch_take(struct old_launch *launch, const struct record *record, struct row row,
                     const struct reader *reader);

#endif
