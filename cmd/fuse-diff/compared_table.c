/* What was compared on each side, and how much of it the findings cover. */
#include "phrases.h"
#include "tables.h"

void compared_table_write(const struct comparison *comparison, struct writer *writer)
{
    enum {
        SIDE,
        LABEL,
        KERNELS,
        KERNEL_NS,
        STEPS,
        UNIT,
        GROUPS,
        MATCHED,
        COVERAGE,
        TYPICAL_KERNELS,
        TYPICAL_NS,
        COVERED
    };
    static const struct column columns[] = {
        {"side", "Side", .key = true},
        {"label", "Label"},
        {"kernels", "Kernels"},
        {"kernel_ns", "Time", "ns", .detail = true},
        {"steps", "Steps", .help = "without step annotations, passes through the layers"},
        {"unit", "Group"},
        {"groups", "Groups"},
        {"matched", "Matched",
         .help = "groups in which at least half of the kernels found a partner"},
        {"coverage", "In groups", "share", .help = "the share of kernel time that lies in a group"},
        {"typical_kernels", "Typical kernels", .detail = true},
        {"typical_ns", "Typical time", "ns"},
        {"covered", "Covered", .help = "kernels that have a partner, or are part of a finding"},
    };
    static const struct table_spec spec = {"compared", "What was compared", columns,
                                           COUNT_OF(columns)};
    struct table table;

    table_open(&table, &spec, writer);
    for (int i = 0; i < SIDE_COUNT; i++) {
        const struct comparison_side *side = &comparison->of[i];
        struct amount all = side->recording->by[UNIT_STEP].total;

        table_text(&table, SIDE, side_letter((size_t)i));
        table_text(&table, LABEL, text_of(side->metadata->label));
        table_int(&table, KERNELS, all.count);
        table_int(&table, KERNEL_NS, all.ns);
        table_int(&table, STEPS, side->recording->steps);
        table_text(&table, UNIT, text_of(phrase_unit(side)));
        table_int(&table, GROUPS, side->sequences->repeats);
        table_int(&table, MATCHED, side->matched);
        table_quotient(&table, COVERAGE, (double)side->recording->by[side->unit].total.ns,
                       (double)all.ns);
        if (side->typical) {
            table_int(&table, TYPICAL_KERNELS, (int64_t)side->typical->length);
            table_int(&table, TYPICAL_NS, sequence_mean_ns(side->typical));
            table_int(&table, COVERED, side->covered);
        }
        table_row(&table);
    }
    table_finish(&table);
}
