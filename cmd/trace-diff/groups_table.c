/* The table `groups`. */
#include <ctype.h>

#include "gap_table.h"
#include "groups.h"

enum {
    TFLOPS = GAP_MORE,
    CALLS = TFLOPS + SIDE_COUNT,
    KERNEL = CALLS + SIDE_COUNT,
    GRID = KERNEL + SIDE_COUNT,
    BLOCK = GRID + SIDE_COUNT,
    TYPES = BLOCK + SIDE_COUNT,
};

static const struct column columns[] = {
    TWINS(TFLOPS, "tflops", "TFLOP/s"),
    TWINS(CALLS, "calls", "calls", NULL, "sum", .overlaps = true),
    TWINS(KERNEL, "kernel", "kernel", .help = "the kernel with the most time"),
    TWINS(GRID, "grid", "grid", .detail = true),
    TWINS(BLOCK, "block", "block", .detail = true),
    TWINS(TYPES, "types", "types", .detail = true),
};

/* Whether a row has, or might have, a member of that name already. */
static bool is_taken(struct text field)
{
    static const char *const names[] = {"kind",        "table",           "gap_ns",
                                        "ratio",       "status",          "winner",
                                        "step_gap_ns", "step_ratio",      "net_gap_ns",
                                        "net_ratio",   "step_net_gap_ns", "step_net_ratio"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(field, names[i]))
            return true;
    return text_starts(field, TEXT("a_")) || text_starts(field, TEXT("b_"));
}

static struct column key_column(const char *field, struct arena *strings)
{
    struct column column = {.key = true};
    struct buffer text = {0};

    buffer_printf(&text, "%s%s", is_taken(text_of(field)) ? "by_" : "", field);
    column.name = arena_copy(strings, buffer_text(&text)).data;
    text.size = 0;
    buffer_printf(&text, "%c%s", toupper((unsigned char)field[0]), field + 1);
    column.title =
        strcmp(field, "op") == 0 ? "Operator" : arena_copy(strings, buffer_text(&text)).data;
    buffer_free(&text);
    return column;
}

/* Not all fit. One who asks for operators gets their rates and kernels, and others get the counts.
 */
static void choose_columns(struct sheet *sheet, const struct groups *groups)
{
    const struct list *by = &sheet->comparison->by;
    bool asks_for_ops = list_has(by, TEXT("op"));

    for (size_t i = 0; i < groups->field_count; i++)
        sheet->columns[GAP_KEY + i] = key_column(groups->fields[i], &sheet->titles);
    sheet_hide_twins(sheet, GAP_MEAN);
    for (size_t column = TFLOPS; column < GRID && !asks_for_ops; column++)
        sheet->columns[column].detail = true;
    if (asks_for_ops || by->count == 0) {
        sheet_hide_twins(sheet, GAP_COUNT);
        sheet_hide_twins(sheet, GAP_STEP_COUNT);
    }
    if (asks_for_ops && list_has(by, TEXT("shape")))
        sheet->columns[GAP_RATIO].detail = sheet->columns[GAP_STEP_RATIO].detail =
            sheet->columns[GAP_NET_RATIO].detail = sheet->columns[GAP_STEP_NET_RATIO].detail = true;
    if (comparison_shows_steps(sheet->comparison))
        sheet_hide_twins(sheet, CALLS);
}

static void set_side(struct sheet *sheet, const struct groups *groups, size_t row, size_t side)
{
    const struct run *run = &sheet->comparison->runs[side];
    const struct entry *kernel = ranking_of(&groups->kernels[side], row).items;
    struct calls calls = groups->calls[side][row];

    if (calls.count)
        table_int(&sheet->table, CALLS + side, calls.count);
    if (calls.tflops > 0)
        table_real(&sheet->table, TFLOPS + side, calls.tflops);
    if (kernel) {
        table_text_if_any(&sheet->table, KERNEL + side, kernel->name);
        table_text_if_any(&sheet->table, GRID + side, run_text(run, kernel->costliest, TRAIT_GRID));
        table_text_if_any(&sheet->table, BLOCK + side,
                          run_text(run, kernel->costliest, TRAIT_BLOCK));
        table_text_if_any(&sheet->table, TYPES + side,
                          run_text(run, kernel->costliest, TRAIT_TYPES));
    }
}

static void add_title(struct buffer *title, const struct groups *groups)
{
    buffer_add_string(title, "Gap by");
    for (size_t i = 0; i < groups->field_count; i++)
        buffer_printf(title, "%s %s",
                      i == 0                        ? ""
                      : i + 1 < groups->field_count ? ","
                                                    : " and",
                      groups->traits[i] == TRAIT_OP ? "operator" : groups->fields[i]);
}

void groups_write(const struct groups *groups, struct comparison *comparison)
{
    struct buffer title = {0};
    struct sheet sheet;

    if (groups->field_count == 0)
        return;
    add_title(&title, groups);
    sheet_init_gaps(&sheet, comparison,
                    (struct table_spec){"groups", buffer_string(&title), columns, COUNT_OF(columns),
                                        .top = comparison->by.count ? 30 : 10});
    choose_columns(&sheet, groups);
    sheet_start(&sheet);
    for (size_t row = 0; row < groups->breakdown.count; row++) {
        struct text key = groups->breakdown.rows[row].key;

        for (size_t i = 0; i < groups->field_count; i++)
            sheet_json(&sheet, GAP_KEY + i, groups_take_value(&key));
        sheet_gaps(&sheet, &groups->breakdown.rows[row]);
        for (size_t side = 0; side < SIDE_COUNT; side++)
            set_side(&sheet, groups, row, side);
        table_row(&sheet.table);
    }
    sheet_finish(&sheet);
    buffer_free(&title);
}
