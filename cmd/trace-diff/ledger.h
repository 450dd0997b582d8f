/* All that is kept of one side's events. */
#ifndef LEDGER_H
#define LEDGER_H

#include "busy.h"
#include "cube.h"
#include "ranges/nest.h"
#include "ranges/threads.h"
#include "stacks.h"
#include "workers.h"

/* Layers and the fields of --by would each multiply the cells of the first, so they stand apart. */
enum cube_kind { CUBE_KERNELS, CUBE_LAYERS, CUBE_BY, CUBE_COUNT };

struct ledger_thread {
    struct nest calls, frames; /* the open operator calls, and Python frames */
};

struct ledger {
    const struct side *side;
    struct cube cubes[CUBE_COUNT];
    struct busy busy;
    struct steps steps;
    struct workers workers;
    struct amount kernels; /* those that count, collectives included */
    bool has_field[BY_LIMIT];

    struct overlaps
        overlaps; /* Work waits here, and enters its cells when the side has been read. */
    enum phase phase;
    const struct list *by;
    enum field by_fields[BY_LIMIT];
    struct intern strings; /* each in the scope of its JSON type */
    bool out_of_strings;
    struct threads threads;
    struct ledger_thread *open;
    size_t open_capacity;
    struct stacks stacks;
    struct buffer scratch;
};

void ledger_init(struct ledger *ledger, const struct side *side, const struct diff_options *options,
                 const struct list *by);

/* A side_handler's `take`. */
void ledger_take(void *context, const struct record *record);

/* Call it once the side's scopes are settled. Unless `by_step`, the whole run is one step. */
void ledger_finish(struct ledger *ledger, bool by_step);
void ledger_free(struct ledger *ledger);

bool ledger_overflowed(const struct ledger *ledger);

static inline bool ledger_counts(const struct ledger *ledger, const struct cell *cell)
{
    return ledger->side->counts[cell->traits.of[TRAIT_SCOPE]];
}

/* Empty if absent. TRAIT_OP gives the range where the side has no operators. */
struct text ledger_text(const struct ledger *ledger, const struct cell *cell, enum trait trait);

/* Appends the same as JSON, or nothing if it is absent. */
void ledger_add_json(struct buffer *out, const struct ledger *ledger, const struct cell *cell,
                     enum trait trait);

#endif
