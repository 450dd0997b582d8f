/* The gap by kernel class, and the tables that look inside the classes. */
#include "analysis.h"
#include "gap_table.h"
#include "kernels/stem.h"

enum { KERNEL = GAP_MORE, STEM = KERNEL + SIDE_COUNT, OP = STEM + SIDE_COUNT };

static const struct column operation_columns[] = {
    [GAP_KEY] = {"name", "Operation", .key = true},
    TWINS(KERNEL, "kernel", "kernel", .detail = true),
    TWINS(STEM, "stem", "stem", .detail = true),
    TWINS(OP, "op", "operator", .detail = true),
};

static void write_all(const struct breakdown *operations, struct comparison *comparison)
{
    static const struct table_spec spec = {"operations", "Gap by operation", operation_columns,
                                           COUNT_OF(operation_columns)};
    struct ranking kernels = ranking_make(operations, comparison, TRAIT_NAME, false);
    struct ranking stems = ranking_make(operations, comparison, TRAIT_NAME, true);
    struct ranking ops = ranking_make(operations, comparison, TRAIT_OP, false);
    struct table table;

    gap_table_open(&table, spec, comparison)[GAP_WINNER].detail = false;
    for (size_t i = 0; i < operations->count; i++) {
        table_text(&table, GAP_KEY, operations->rows[i].key);
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            table_text_if_any(&table, KERNEL + side, ranking_commonest(&kernels, i, side));
            table_text_if_any(&table, STEM + side, ranking_commonest(&stems, i, side));
            table_text_if_any(&table, OP + side, ranking_commonest(&ops, i, side));
        }
        gap_table_row(&table, &operations->rows[i], comparison);
    }
    table_finish(&table);
    ranking_free(&kernels);
    ranking_free(&stems);
    ranking_free(&ops);
}

static void write_status(const struct breakdown *operations, struct comparison *comparison,
                         enum status status, const char *title)
{
    struct table_spec spec = {
        status_names[status], title, operation_columns, 1, .top = status == SIMILAR ? 0 : 10,
        .detail = true};
    struct table table;
    struct column *columns = gap_table_open(&table, spec, comparison);

    columns[GAP_STATUS].detail = true;
    columns[GAP_WINNER].detail = status != SIMILAR;
    for (size_t i = 0; i < operations->count; i++) {
        if (operations->rows[i].status == status) {
            table_text(&table, GAP_KEY, operations->rows[i].key);
            gap_table_row(&table, &operations->rows[i], comparison);
        }
    }
    table_finish(&table);
}

/* Where `operations` shows figures per step, the totals would not fit beside them. */
static void write_totals(const struct breakdown *operations, struct comparison *comparison)
{
    struct rows table = {&comparison->writer, {"all_steps", "Operations in all steps together"}};

    for (size_t i = 0; i < operations->count; i++) {
        const struct gap_row *gap = &operations->rows[i];
        struct amount a = gap->of[SIDE_A].amount, b = gap->of[SIDE_B].amount;

        PUT(&table, cell_of_text(gap->key), "name", "Operation", .key = true);
        PUT_TWINS(&table, &comparison->sides, cell_of_int(a.ns), cell_of_int(b.ns), "ns", "total",
                  "ns", "sum");
        PUT_TWINS(&table, &comparison->sides, cell_of_int(a.count), cell_of_int(b.count), "count",
                  "count", NULL, "sum");
        rows_next(&table);
    }
    rows_finish(&table);
}

void operations_write(const struct breakdown *operations, struct comparison *comparison)
{
    write_all(operations, comparison);
    if (comparison_shows_steps(comparison))
        write_totals(operations, comparison);
    write_status(operations, comparison, SLOWER, "Slower operations");
    write_status(operations, comparison, FASTER, "Faster operations");
    write_status(operations, comparison, SIMILAR, "Similar operations");
}

static struct cell count_paths(const struct breakdown *operations,
                               const struct comparison *comparison, size_t side, size_t row,
                               struct text op)
{
    const struct run *run = &comparison->runs[side];
    const struct buckets *buckets = &run->buckets[operations->bucketing];
    struct intmap stacks = {0};

    for (size_t i = 0; i < buckets->count && comparison->call_paths && op.size; i++) {
        const struct bucket *bucket = &buckets->items[i];

        if (operations->row_of_bucket[side][i] == row && bucket->traits.of[TRAIT_STACK] &&
            text_equal(run_text(run, bucket, TRAIT_OP), op))
            intmap_add(&stacks, bucket->traits.of[TRAIT_STACK]);
    }

    int64_t count = (int64_t)stacks.count;

    intmap_free(&stacks);
    return cell_if(count, cell_of_int(count));
}

void operations_write_cpu_ops(const struct breakdown *operations, struct comparison *comparison)
{
    struct rows table = {&comparison->writer, {"cpu_ops", "Commonest CPU operator", .top = 15}};
    struct ranking ops = ranking_make(operations, comparison, TRAIT_OP, false);

    for (size_t i = 0; i < operations->count; i++) {
        struct text a = ranking_commonest(&ops, i, SIDE_A), b = ranking_commonest(&ops, i, SIDE_B);

        if (a.size == 0 && b.size == 0)
            continue;
        PUT(&table, cell_of_text(operations->rows[i].key), "name", "Operation", .key = true);
        PUT_TWINS(&table, &comparison->sides, cell_if_any(a), cell_if_any(b), "op", "operator");
        PUT_TWINS(&table, &comparison->sides, count_paths(operations, comparison, SIDE_A, i, a),
                  count_paths(operations, comparison, SIDE_B, i, b), "paths", "paths",
                  .help = "distinct Python stacks under that operator");
        rows_next(&table);
    }
    rows_finish(&table);
    ranking_free(&ops);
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
    static const struct table_spec spec = {
        "collectives", "Collectives, with their waiting", &key, 1, .top = 10, .optional = true};
    struct breakdown collectives;
    struct table table;

    breakdown_make(&collectives, comparison,
                   (struct grouping){BY_KERNEL, .add_key = add_collective});
    twins_hide(&gap_table_open(&table, spec, comparison)[GAP_MEAN]);
    for (size_t i = 0; i < collectives.count; i++) {
        table_text(&table, GAP_KEY, collectives.rows[i].key);
        gap_table_row(&table, &collectives.rows[i], comparison);
    }
    table_finish(&table);
    breakdown_free(&collectives);
}
