/* What was compared on each side, and how much of it the findings cover. */
#include "phrases.h"
#include "tables.h"

void compared_table_write(const struct comparison *comparison, struct writer *writer)
{
    struct rows table = {writer, {"compared", "What was compared"}};

    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct comparison_side *side = &comparison->of[i];
        struct amount all = side->recording->by[UNIT_STEP].total;
        struct amount grouped = side->recording->by[side->unit].total;
        struct slot_sum typical =
            side->typical ? sequence_mean(side->typical, ALL_KERNELS) : (struct slot_sum){0};

        PUT(&table, cell_of_text(side_letter(i)), "side", "Side", .key = true);
        PUT(&table, cell_of_string(side->metadata->label), "label", "Label");
        PUT(&table, cell_of_int(all.count), "kernels", "Kernels");
        PUT(&table, cell_of_int(all.ns), "kernel_ns", "Time", "ns", .detail = true);
        PUT(&table, cell_of_int(side->recording->steps), "steps", "Steps",
            .help = "without step annotations, passes through the layers");
        PUT(&table, cell_of_string(phrase_unit(side)), "unit", "Group");
        PUT(&table, cell_of_int(side->sequences->repeats), "groups", "Groups");
        PUT(&table, cell_of_int(side->matched), "matched", "Matched",
            .help = "groups in which at least half of the kernels found a partner");
        PUT(&table, cell_of_quotient((double)grouped.ns, (double)all.ns), "coverage", "In groups",
            "share", .help = "the share of kernel time that lies in a group");
        PUT(&table, cell_if(side->typical, cell_of_int(typical.count)), "typical_kernels",
            "Typical kernels", .detail = true);
        PUT(&table, cell_if(side->typical, cell_of_int(typical.ns)), "typical_ns", "Typical time",
            "ns");
        PUT(&table, cell_if(side->typical, cell_of_int(side->covered)), "covered", "Covered",
            .help = "kernels that have a partner, or are part of a finding");
        rows_next(&table);
    }
    rows_finish(&table);
}
