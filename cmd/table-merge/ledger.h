/* The rows of one table from all sources: totals for each key, and the cells kept per source. */
#ifndef LEDGER_H
#define LEDGER_H

#include "decimal.h"
#include "roster.h"
#include "schema.h"

/* Which of a table's cells a table in the stream holds. */
enum part {
    PART_PLAIN,  /* all, of one source: it has not been merged yet */
    PART_TOTALS, /* those that merge, of all sources together */
    PART_KEPT,   /* the others, of each source */
    PART_WHOLE,  /* all, of each source */
};

extern const char *const part_names[PART_WHOLE + 1];

struct ledger_key {
    const struct ledger *ledger;
    struct text values; /* as JSON, each followed by a NUL; an absent one is empty */
    size_t number;      /* in order of arrival */
    size_t place;       /* in order of value, after ledger_settle() */
};

struct kept_row {
    const struct source *source;
    const struct ledger_key *key;
    struct text cells; /* packed; see ledger_cell() */
};

struct ledger {
    struct schema schema;
    bool keeps_all; /* even the cells that merge */
    bool is_asked;  /* for by name, so it is no detail */

    struct intern key_texts;
    struct ledger_key **keys; /* by place after ledger_settle() */
    size_t key_capacity;
    struct totals *totals; /* by column */
    size_t totals_capacity;
    struct kept_row *kept; /* by source and key after ledger_settle() */
    size_t kept_count, kept_capacity;
    struct arena memory;
};

/* `source` is that of the row, and goes unused for PART_TOTALS. */
void ledger_add(struct ledger *ledger, const struct json *row, enum part part,
                const struct source *source, const struct reader *reader);

/* Puts all in an order that owes nothing to that of the input. No row may follow. */
void ledger_settle(struct ledger *ledger);

/* Appends a merged cell as JSON, or nothing if no source had it. */
void ledger_write_total(struct buffer *out, const struct ledger *ledger,
                        const struct ledger_key *key, const struct schema_column *column);

/* As JSON; "" if absent. The column may be one of the key. */
struct text ledger_cell(const struct kept_row *row, const struct schema_column *column);

/* Beside the merge's own `source` and `rank`, a table's columns of those names get a prefix. */
#define OWN_PREFIX "own_"
bool name_is_taken(struct text name);

static inline bool ledger_is_detail(const struct ledger *ledger)
{
    return !ledger->is_asked && hints_is_detail(&ledger->schema.hints);
}

void ledger_free(struct ledger *ledger);

#endif
