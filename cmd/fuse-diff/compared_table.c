/* What was compared on each side, and how much of it the findings cover. */
#include "phrases.h"
#include "tables.h"

void compared_table_write(const struct comparison *comparison, struct writer *writer)
{
    struct listed_table table = {{"compared", "What was compared"}, comparison->sides, writer};

    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct comparison_side *side = &comparison->of[i];
        struct amount all = side->recording->by[UNIT_STEP].total;
        struct amount grouped = side->recording->by[side->unit].total;
        struct slot_sum typical =
            side->typical ? sequence_mean(side->typical, ALL_KERNELS) : (struct slot_sum){0};
        const struct listed_cell row[] = {
            {cell_of_text(side_letter(i)), {"side", "Side", .key = true}},
            {cell_of_string(side->metadata->label), {"label", "Label"}},
            {cell_of_int(all.count), {"kernels", "Kernels"}},
            {cell_of_int(all.ns), {"kernel_ns", "Time", "ns", .detail = true}},
            {cell_of_int(side->recording->steps),
             {"steps", "Steps", .help = "without step annotations, passes through the layers"}},
            {cell_of_string(phrase_unit(side)), {"unit", "Group"}},
            {cell_of_int(side->sequences->repeats), {"groups", "Groups"}},
            {cell_of_int(side->matched),
             {"matched", "Matched",
              .help = "groups in which at least half of the kernels found a partner"}},
            {cell_of_quotient((double)grouped.ns, (double)all.ns),
             {"coverage", "In groups", "share",
              .help = "the share of kernel time that lies in a group"}},
            {cell_if(side->typical, cell_of_int(typical.count)),
             {"typical_kernels", "Typical kernels", .detail = true}},
            {cell_if(side->typical, cell_of_int(typical.ns)), {"typical_ns", "Typical time", "ns"}},
            {cell_if(side->typical, cell_of_int(side->covered)),
             {"covered", "Covered",
              .help = "kernels that have a partner, or are part of a finding"}},
        };

        listed_row(&table, row, COUNT_OF(row));
    }
    listed_finish(&table);
}
