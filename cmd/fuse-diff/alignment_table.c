/* The aligned pair of sequences, with every kernel's whole name. */
#include "phrases.h"
#include "table/view.h"
#include "tables.h"

enum {
    ROW,
    BLOCK,
    TYPE,
    FINDING,
    CLASS,
    OP = CLASS + 2,
    NAME = OP + 2,
    MEAN_NS = NAME + 2,
    NET_NS = MEAN_NS + 2
};

static const struct column columns[] = {
    {"row", "Row", .key = true},
    {"block", "Block", .help = "rows of one block answer to each other as a whole"},
    {"type", "Type"},
    {"finding", "Finding"},
    TWINS(CLASS, "class", "Class @"),
    TWINS(OP, "op", "Operator @", .detail = true),
    TWINS(NAME, "name", "Kernel @"),
    TWINS(MEAN_NS, "mean_ns", "Mean @", "ns", "sum"),
    TWINS(NET_NS, "mean_net_ns", "Net @", "ns", "sum", .help = NET_HELP),
};

static void set_kernel(struct table *table, const struct comparison *comparison, size_t side,
                       const struct slot *slot)
{
    table_text(table, CLASS + side, slot->kernel->class);
    table_text_if_any(table, OP + side, slot->kernel->op);
    table_text(table, NAME + side, slot->kernel->name);
    table_int(table, MEAN_NS + side, slot->ns / comparison->of[side].typical->repeats);
    table_int(table, NET_NS + side, slot->net_ns / comparison->of[side].typical->repeats);
}

static void write_views(const struct sides *sides, struct writer *writer)
{
    const char *labels[] = {sides->of[SIDE_A].label, sides->of[SIDE_B].label};
    const char *findings[] = {"fusions", "differences"};

    writer_start_view(writer, "summary", "cards", NULL, "verdict");
    writer_finish(writer);
    writer_start_view(writer, "summary", "alignment", NULL, "alignment");
    writer_strings(writer, "sides", labels, COUNT_OF(labels));
    writer_strings(writer, "findings", findings, COUNT_OF(findings));
    writer_finish(writer);
}

void alignment_table_write(const struct comparison *comparison, struct writer *writer)
{
    static const struct table_spec spec = {"alignment", "The typical sequences, aligned", columns,
                                           COUNT_OF(columns), .detail = true};
    const struct alignment *alignment = &comparison->alignment;
    struct table table;
    struct column *shown = twins_open(&table, &spec, comparison->sides, writer);
    int64_t rows = 0;

    if (!comparison_shows_net(comparison))
        twins_hide(&shown[NET_NS]);
    for (size_t i = 0; i < alignment->count; i++) {
        const struct block *block = &alignment->blocks[i];

        for (size_t j = 0; j < block->count[block_apart(block)]; j++) {
            table_int(&table, ROW, ++rows);
            table_int(&table, BLOCK, (int64_t)i + 1);
            table_text(&table, TYPE, text_of(relation_names[block->relation]));
            if (block->finding)
                table_int(&table, FINDING, block->finding);
            for (int side = 0; side < SIDE_COUNT; side++)
                if (j < block->count[side])
                    set_kernel(&table, comparison, (size_t)side, block->slots[side] + j);
            table_row(&table);
        }
    }
    table_finish(&table);
    write_views(comparison->sides, writer);
}
