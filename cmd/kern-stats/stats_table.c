#include "stats_table.h"

#include <ctype.h>
#include <math.h>

#include "base/alloc.h"

/* The key columns follow these. */
enum {
    STEP_NAME,
    COUNT,
    TOTAL,
    BYTES,
    RATE,
    SIZED,
    MEAN,
    MIN,
    MEDIAN,
    P90,
    P99,
    MAX,
    DEVIATION,
    OWN,
    FIRST_KEY
};

static const struct column figures[FIRST_KEY] = {
    [STEP_NAME] = {"step_name", "Step name"},
    [COUNT] = {"count", "Count", .merge = "sum"},
    [TOTAL] = {"total_ns", "Total", "ns", "sum", .share = true, .help = "summed run time"},
    [BYTES] = {"bytes", "Bytes", "bytes", "sum"},
    [RATE] = {"gbps", "Bandwidth", "GB/s", "ratio", .of = {"bytes", "sized_ns"},
              .help = "bytes over the run time of the copies that moved them"},
    [SIZED] = {"sized_ns", "Sized", "ns", "sum", .help = "run time of the copies of known size"},
    [MEAN] = {"mean_ns", "Mean", "ns", "ratio", {"total_ns", "count"}},
    [MIN] = {"min_ns", "Min", "ns", "min"},
    [MEDIAN] = {"median_ns", "Median", "ns"},
    [P90] = {"p90_ns", "p90", "ns", .help = "90% took no longer"},
    [P99] = {"p99_ns", "p99", "ns", .help = "99% took no longer"},
    [MAX] = {"max_ns", "Max", "ns", "max"},
    [DEVIATION] = {"stddev_ns", "Deviation", "ns", .help = "sample standard deviation"},
    [OWN] = OWN_TIME_COLUMN,
};

/* Beside the count and the total, as many figures are shown as fit 80 columns with a name. */
static const struct {
    const char *id, *title, *name_title;
    bool shows[FIRST_KEY];
} subjects[] = {
    [SUBJECT_KERNELS] = {"kernels", "Kernel time", "Kernel", {[MEAN] = true, [P99] = true}},
    [SUBJECT_COPIES] = {"copies", "Copies and fills", "Copy", {[BYTES] = true, [RATE] = true}},
    [SUBJECT_ALL] = {NULL, "GPU time", "Name", {[MEAN] = true, [P99] = true}},
};

/* Whether a row already has a member of this name. */
static bool is_taken(const struct stats *stats, struct text name)
{
    for (size_t i = 0; i < stats->spec.column_count; i++)
        if (stats->columns[i].name && text_is(name, stats->columns[i].name))
            return true;
    return !row_member_is_cell(name);
}

static const char *keep_name(struct stats *stats, char *name)
{
    const char *kept = arena_copy(&stats->names, text_of(name)).data;

    free(name);
    return kept;
}

static void add_key_column(struct stats *stats, const struct grouping_field *field)
{
    struct column column = {field->name, subjects[stats->subject].name_title, .key = true,
                            .event = field->name};

    while (is_taken(stats, text_of(column.name)))
        column.name = keep_name(stats, alloc_printf("by_%s", column.name));
    if (field->known == FIELD_BYTES) {
        column.title = "Size";
        column.unit = "bytes";
    } else if (field->known != FIELD_NAME) {
        column.title =
            keep_name(stats, alloc_printf("%c%s", toupper(*field->name), field->name + 1));
    }
    stats->columns[stats->spec.column_count++] = column;
}

static const char *make_title(struct stats *stats)
{
    const struct grouping *grouping = stats->grouping;
    bool by_name_alone = grouping->count == 1 && grouping->fields[0].known == FIELD_NAME;

    buffer_add_string(&stats->title, subjects[stats->subject].title);
    for (size_t i = 0; i < grouping->count && !by_name_alone; i++)
        buffer_printf(&stats->title, "%s%s", i ? ", " : " per ", grouping->fields[i].name);
    return buffer_string(&stats->title);
}

void stats_init(struct stats *stats, enum subject subject, const char *id,
                struct grouping *grouping, size_t memory)
{
    struct column *columns = alloc_zeroed(FIRST_KEY + grouping->count, sizeof *columns);

    *stats = (struct stats){
        .subject = subject,
        .grouping = grouping,
        .columns = columns,
        .spec = {.id = id ? id : subjects[subject].id,
                 .columns = columns,
                 .column_count = FIRST_KEY,
                 .sort = {"total_ns"},
                 .top = 10,
                 .remedy = "give kern-stats another --id"},
    };
    for (size_t i = 0; i < FIRST_KEY; i++) {
        columns[i] = figures[i];
        columns[i].detail = i > TOTAL && !subjects[subject].shows[i];
    }
    for (size_t i = 0; i < grouping->count; i++) {
        add_key_column(stats, &grouping->fields[i]);
        stats->is_by_step |= grouping->fields[i].known == FIELD_STEP;
    }
    columns[TOTAL].spread = subject != SUBJECT_COPIES;
    if (!stats->is_by_step)
        columns[STEP_NAME].name = NULL;
    if (subject == SUBJECT_KERNELS)
        columns[BYTES].name = columns[RATE].name = columns[SIZED].name = NULL;
    if (subject == SUBJECT_COPIES)
        columns[OWN].name = NULL;
    stats->spec.title = make_title(stats);
    table_init(&stats->table, &stats->spec);
    groups_init(&stats->groups, memory);
}

void stats_add(struct stats *stats, const struct record *work)
{
    int64_t bytes = NO_SIZE;

    if (kind_is_copy(work->kind)) {
        if (!record_int(work, FIELD_BYTES, &bytes) || bytes < 0)
            bytes = NO_SIZE;
        stats->copies++;
        stats->unsized_copies += bytes == NO_SIZE;
    }
    groups_add(&stats->groups, stats->grouping, work, bytes);
}

bool stats_absorb(struct stats *stats, const struct reader *reader, const struct record *record)
{
    if (stats->is_by_step)
        step_names_add(&stats->step_names, record);
    if (!table_absorb(&stats->table, reader, record))
        return false;
    if (record->kind == KIND_ROW || strcmp(stats->spec.id, "classes") != 0)
        return true;

    const struct json *columns = json_member(record_json(record), "columns");

    /* kern-class has counted and summed the same work, and a person needs to see that once. */
    JSON_EACH_ITEM (column, columns)
        if (json_string_is(json_member(column, "name"), "kernel_ns"))
            stats->columns[COUNT].detail = stats->columns[TOTAL].detail = true;
    return true;
}

static void set_quotient(struct table *table, size_t column, int64_t dividend, int64_t divisor)
{
    if (dividend % divisor == 0)
        table_int(table, column, dividend / divisor);
    else
        table_real(table, column, (double)dividend / (double)divisor);
}

static void write_group(struct stats *stats, struct group *group)
{
    struct table *table = &stats->table;
    const struct sums *sums = &group->sums;
    const int64_t *ranked_ns = group->spread.ranked_ns;

    for (size_t column = FIRST_KEY; column < table->spec->column_count; column++) {
        struct value value = grouping_take_value(&group->key);

        table_value(table, column, &value);
        if (stats->grouping->fields[column - FIRST_KEY].known == FIELD_STEP)
            table_text_if_any(table, STEP_NAME, step_names_find(&stats->step_names, value.text));
    }
    table_int(table, COUNT, sums->count);
    table_int(table, TOTAL, sums->total_ns);
    table_int(table, OWN, sums->total_ns - sums->waited_ns);
    if (sums->bytes != NO_SIZE) {
        table_int(table, BYTES, sums->bytes);
        table_int(table, SIZED, sums->sized_ns);
    }
    if (sums->sized_ns > 0) /* A byte a nanosecond is 10^9 bytes a second. */
        set_quotient(table, RATE, sums->bytes, sums->sized_ns);
    set_quotient(table, MEAN, sums->total_ns, sums->count);
    table_int(table, MIN, group->spread.min_ns);
    set_quotient(table, MEDIAN, ranked_ns[RANK_LOW_MIDDLE] + ranked_ns[RANK_HIGH_MIDDLE], 2);
    table_int(table, P90, ranked_ns[RANK_P90]);
    table_int(table, P99, ranked_ns[RANK_P99]);
    table_int(table, MAX, group->spread.max_ns);
    if (sums->count > 1)
        table_real(table, DEVIATION, sqrt(group->spread.squares / (double)(sums->count - 1)));
    table_row(table);
}

void stats_finish(struct stats *stats, struct writer *writer)
{
    if (groups_count_waits(&stats->groups)) {
        overlaps_show_own_time(&stats->spec, &stats->columns[OWN], &stats->columns[TOTAL]);
        stats->columns[MEAN].detail = stats->columns[P99].detail = true; /* to make room */
    }
    if (stats->subject == SUBJECT_COPIES && stats->unsized_copies > 0)
        writer_info(writer, "unsized_copies",
                    "bytes and bandwidth leave out %lld of %lld copies and fills, whose "
                    "size is not known",
                    (long long)stats->unsized_copies, (long long)stats->copies);
    if (stats->subject != SUBJECT_COPIES || stats->copies > 0)
        table_start(&stats->table, writer);
    for (struct group group; groups_next(&stats->groups, &group);)
        write_group(stats, &group);
    table_finish(&stats->table);
    groups_free(&stats->groups);
    step_names_free(&stats->step_names);
    arena_free(&stats->names);
    buffer_free(&stats->title);
    free(stats->columns);
}
