#include "operations.h"

#include "gap_table.h"
#include "kernels/stem.h"
#include "ranking.h"

static bool add_class(struct buffer *key, const struct run *run, const struct bucket *bucket,
                      const void *unused)
{
    (void)unused;
    buffer_add(key, run_text(run, bucket, TRAIT_CLASS));
    return true;
}

void operations_make(struct breakdown *operations, struct comparison *comparison)
{
    breakdown_make(operations, comparison, (struct grouping){BY_KERNEL, add_class});
}

enum { KERNEL = GAP_MORE, STEM = KERNEL + SIDE_COUNT, OP = STEM + SIDE_COUNT };

static const struct column operation_columns[] = {
    [GAP_KEY] = {"name", "Operation", .key = true},
    TWINS(KERNEL, "kernel", "kernel", .detail = true),
    TWINS(STEM, "stem", "stem", .detail = true),
    TWINS(OP, "op", "operator", .detail = true),
};

static void write_all(const struct breakdown *operations, struct comparison *comparison)
{
    struct ranking kernels[SIDE_COUNT], stems[SIDE_COUNT], ops[SIDE_COUNT];
    struct sheet sheet;

    for (size_t side = 0; side < SIDE_COUNT; side++) {
        ranking_make(&kernels[side], operations, comparison, side, TRAIT_NAME, false);
        ranking_make(&stems[side], operations, comparison, side, TRAIT_NAME, true);
        ranking_make(&ops[side], operations, comparison, side, TRAIT_OP, false);
    }
    sheet_init_gaps(&sheet, comparison,
                    (struct table_spec){"operations", "Gap by operation", operation_columns,
                                        COUNT_OF(operation_columns)});
    sheet.columns[GAP_WINNER].detail = false;
    sheet_start(&sheet);
    for (size_t i = 0; i < operations->count; i++) {
        table_text(&sheet.table, GAP_KEY, operations->rows[i].key);
        sheet_gaps(&sheet, &operations->rows[i]);
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            table_text_if_any(&sheet.table, KERNEL + side, ranking_commonest(&kernels[side], i));
            table_text_if_any(&sheet.table, STEM + side, ranking_commonest(&stems[side], i));
            table_text_if_any(&sheet.table, OP + side, ranking_commonest(&ops[side], i));
        }
        table_row(&sheet.table);
    }
    sheet_finish(&sheet);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        ranking_free(&kernels[side]);
        ranking_free(&stems[side]);
        ranking_free(&ops[side]);
    }
}

static void write_status(const struct breakdown *operations, struct comparison *comparison,
                         enum status status, const char *title)
{
    struct sheet sheet;

    sheet_init_gaps(&sheet, comparison,
                    (struct table_spec){status_names[status], title, operation_columns, 1,
                                        .top = status == SIMILAR ? 0 : 10, .detail = true});
    sheet.columns[GAP_STATUS].detail = true;
    sheet.columns[GAP_WINNER].detail = status != SIMILAR;
    sheet_start(&sheet);
    for (size_t i = 0; i < operations->count; i++) {
        if (operations->rows[i].status == status) {
            table_text(&sheet.table, GAP_KEY, operations->rows[i].key);
            sheet_gaps(&sheet, &operations->rows[i]);
            table_row(&sheet.table);
        }
    }
    sheet_finish(&sheet);
}

/* Where `operations` shows figures per step, the totals would not fit beside them. */
static void write_totals(const struct breakdown *operations, struct comparison *comparison)
{
    enum { NAME, NS, COUNT = NS + SIDE_COUNT };
    static const struct column columns[] = {
        [NAME] = {"name", "Operation", .key = true},
        TWINS(NS, "ns", "total", "ns", "sum"),
        TWINS(COUNT, "count", "count", NULL, "sum"),
    };
    struct sheet sheet;

    sheet_init(&sheet, comparison,
               (struct table_spec){"all_steps", "Operations in all steps together", columns,
                                   COUNT_OF(columns)});
    sheet_start(&sheet);
    for (size_t i = 0; i < operations->count; i++) {
        const struct gap_row *row = &operations->rows[i];

        table_text(&sheet.table, NAME, row->key);
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            table_int(&sheet.table, NS + side, row->of[side].amount.ns);
            table_int(&sheet.table, COUNT + side, row->of[side].amount.count);
        }
        table_row(&sheet.table);
    }
    sheet_finish(&sheet);
}

void operations_write(const struct breakdown *operations, struct comparison *comparison)
{
    write_all(operations, comparison);
    if (comparison_shows_steps(comparison) && operations->count)
        write_totals(operations, comparison);
    write_status(operations, comparison, SLOWER, "Slower operations");
    write_status(operations, comparison, FASTER, "Faster operations");
    write_status(operations, comparison, SIMILAR, "Similar operations");
}

static size_t count_paths(const struct breakdown *operations, const struct run *run, size_t side,
                          size_t row, struct text op)
{
    const struct buckets *buckets = &run->buckets[operations->bucketing];
    struct intmap stacks = {0};

    for (size_t i = 0; i < buckets->count; i++) {
        const struct bucket *bucket = &buckets->items[i];

        if (operations->row_of_bucket[side][i] == row && bucket->traits.of[TRAIT_STACK] &&
            text_equal(run_text(run, bucket, TRAIT_OP), op))
            intmap_add(&stacks, bucket->traits.of[TRAIT_STACK]);
    }

    size_t count = stacks.count;

    intmap_free(&stacks);
    return count;
}

enum { CPU_NAME, CPU_OP, CPU_PATHS = CPU_OP + SIDE_COUNT };

static const struct column cpu_op_columns[] = {
    [CPU_NAME] = {"name", "Operation", .key = true},
    TWINS(CPU_OP, "op", "operator"),
    TWINS(CPU_PATHS, "paths", "paths", .help = "distinct Python stacks under that operator"),
};

static void write_cpu_op(struct sheet *sheet, const struct breakdown *operations,
                         const struct ranking ops[SIDE_COUNT], size_t row)
{
    table_text(&sheet->table, CPU_NAME, operations->rows[row].key);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        struct text op = ranking_commonest(&ops[side], row);
        size_t paths = sheet->comparison->call_paths && op.size
                           ? count_paths(operations, &sheet->comparison->runs[side], side, row, op)
                           : 0;

        table_text_if_any(&sheet->table, CPU_OP + side, op);
        if (paths)
            table_int(&sheet->table, CPU_PATHS + side, (int64_t)paths);
    }
    table_row(&sheet->table);
}

void operations_write_cpu_ops(const struct breakdown *operations, struct comparison *comparison)
{
    struct ranking ops[SIDE_COUNT];
    struct sheet sheet;

    for (size_t side = 0; side < SIDE_COUNT; side++)
        ranking_make(&ops[side], operations, comparison, side, TRAIT_OP, false);
    if (ops[SIDE_A].count || ops[SIDE_B].count) {
        sheet_init(&sheet, comparison,
                   (struct table_spec){"cpu_ops", "Commonest CPU operator", cpu_op_columns,
                                       COUNT_OF(cpu_op_columns), .top = 15});
        sheet_start(&sheet);
        for (size_t row = 0; row < operations->count; row++)
            if (ranking_of(&ops[SIDE_A], row).count || ranking_of(&ops[SIDE_B], row).count)
                write_cpu_op(&sheet, operations, ops, row);
        sheet_finish(&sheet);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++)
        ranking_free(&ops[side]);
}

/* RCCL gives all its kernels one name, so the trace's own word for the collective comes first. */
static bool add_collective(struct buffer *key, const struct run *run, const struct bucket *bucket,
                           const void *unused)
{
    struct text name = run_text(run, bucket, TRAIT_COLLECTIVE);
    struct buffer scratch = {0};

    (void)unused;
    if (bucket->traits.of[TRAIT_ROLE] != ROLE_COLLECTIVE)
        return false;
    buffer_add(key, name.size ? name : kernel_stem(run_text(run, bucket, TRAIT_NAME), &scratch));
    buffer_free(&scratch);
    return true;
}

void operations_write_collectives(struct comparison *comparison)
{
    static const struct column key = {"name", "Collective", .key = true};
    struct breakdown collectives;
    struct sheet sheet;

    breakdown_make(&collectives, comparison, (struct grouping){BY_KERNEL, add_collective});
    if (collectives.count) {
        sheet_init_gaps(&sheet, comparison,
                        (struct table_spec){"collectives", "Collectives, with their waiting", &key,
                                            1, .top = 10});
        sheet_hide_twins(&sheet, GAP_MEAN);
        sheet_start(&sheet);
        for (size_t i = 0; i < collectives.count; i++) {
            table_text(&sheet.table, GAP_KEY, collectives.rows[i].key);
            sheet_gaps(&sheet, &collectives.rows[i]);
            table_row(&sheet.table);
        }
        sheet_finish(&sheet);
    }
    breakdown_free(&collectives);
}
