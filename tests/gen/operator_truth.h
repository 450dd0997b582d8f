/*
 * The right answers for a launch, as `row` records, from the model alone. A launch's rows follow
 * its row of `launches`.
 */
#ifndef GEN_OPERATOR_TRUTH_H
#define GEN_OPERATOR_TRUTH_H

#include "base/buffer.h"
#include "operator.h"

/* `launches`, `op`, `block_durations`, `pipes`, `memory_paths`, `cache`, `roofline` and `verdict`.
 */
void truth_add_launch(struct buffer *out, const struct launch *launch, bool csv_only);

/* `source_instruction_figures`, and `ranges` for the cores from `first_traced` on. */
void truth_add_simulation(struct buffer *out, const struct launch *launch, size_t first_traced);

#endif
