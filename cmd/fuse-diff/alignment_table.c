/* The aligned pair of sequences, with every kernel's whole name. */
#include "phrases.h"
#include "report.h"
#include "sheet.h"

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
    TWIN_COLUMNS("class", "Class", .unit = NULL),
    TWIN_COLUMNS("op", "Operator", .detail = true),
    TWIN_COLUMNS("name", "Kernel", .unit = NULL),
    TWIN_COLUMNS("mean_ns", "Mean", "ns", "sum"),
    TWIN_COLUMNS("mean_net_ns", "Net", "ns", "sum", .help = NET_HELP),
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

void report_alignment(const struct comparison *comparison, struct writer *writer)
{
    struct column shown[COUNT_OF(columns)];
    const struct table_spec spec = {"alignment", "The typical sequences, aligned", shown,
                                    COUNT_OF(columns), .detail = true};
    const struct alignment *alignment = &comparison->alignment;
    struct sheet sheet;

    memcpy(shown, columns, sizeof shown);
    shown[NET_NS + SIDE_A].detail = shown[NET_NS + SIDE_B].detail =
        !comparison_shows_net(comparison);

    struct table *table = sheet_start(&sheet, &spec, writer);
    int64_t rows = 0;

    for (size_t i = 0; i < alignment->count; i++) {
        const struct block *block = &alignment->blocks[i];

        for (size_t j = 0; j < block->count[block_apart(block)]; j++) {
            table_int(table, ROW, ++rows);
            table_int(table, BLOCK, (int64_t)i + 1);
            table_text(table, TYPE, text_of(phrase_relation(block->relation)));
            if (comparison->mismatch_numbers[i])
                table_int(table, FINDING, (int64_t)comparison->mismatch_numbers[i]);
            for (int side = 0; side < SIDE_COUNT; side++)
                if (j < block->count[side])
                    set_kernel(table, comparison, (size_t)side,
                               block_slots(alignment, block, side) + j);
            table_row(table);
        }
    }
    sheet_finish(&sheet);
}
