#include "spread.h"

#include <math.h>

#include "base/alloc.h"
#include "base/median.h"
#include "text/words.h"

enum { KEYS_SHOWN = 10, RANKS_SHOWN = 8 };

#define SAMPLES_COLUMN "{\"name\":\"samples\",\"title\":\"Samples\",\"detail\":true}"

static int compare_values(const void *first, const void *second)
{
    const struct sample *a = first, *b = second;
    int sign = decimal_compare(a->value, b->value);

    return sign ? sign : COMPARE(a->row, b->row);
}

/* Sorts the samples. `zeros` more count as 0, and `lacking` stands for those. */
static struct spread spread_of(struct sample *samples, size_t count, size_t zeros,
                               const struct kept_row *lacking)
{
    if (count == 0)
        return (struct spread){0};
    qsort(samples, count, sizeof *samples, compare_values);

    const struct sample zero = {.row = lacking}, *max = &samples[count - 1];

    zeros = samples[0].value.whole < 0 ? 0 : zeros;

    size_t lower = median_lower_place(count + zeros), upper = median_upper_place(count + zeros);

    /* Of equals, the first source is named. */
    while (max > samples && decimal_compare(max[-1].value, max->value) == 0)
        max--;
    return (struct spread){count + zeros, zeros ? zero : samples[0], *max,
                           decimal_mean(lower < zeros ? zero.value : samples[lower - zeros].value,
                                        upper < zeros ? zero.value : samples[upper - zeros].value)};
}

struct spread spread_of_samples(struct sample *samples, size_t count)
{
    return spread_of(samples, count, 0, NULL);
}

bool sample_read(struct sample *sample, const struct kept_row *row,
                 const struct merged_column *column)
{
    sample->row = row;
    return decimal_parse(kept_cell(row, column), &sample->value);
}

struct spread spread_of_column(const struct merged_table *table, const struct merged_column *column)
{
    struct sample *samples = alloc_zeroed(table->kept_count + 1, sizeof *samples);
    size_t count = 0;

    for (size_t i = 0; i < table->kept_count; i++)
        count += sample_read(&samples[count], &table->kept[i], column);

    struct spread spread = spread_of_samples(samples, count);

    free(samples);
    return spread;
}

static bool has_sibling(const struct kept_row *row)
{
    const struct merged_table *table = row->key->table;

    for (const struct kept_row *other = table->kept; other < table->kept + table->kept_count;
         other++)
        if (other->key != row->key && source_compare(other->source, row->source) == 0)
            return true;
    return false;
}

void spread_label(struct buffer *out, const struct kept_row *row)
{
    const struct merged_schema *schema = &row->key->table->schema;

    source_label(out, row->source);
    for (size_t i = 0; i < schema->key_count && has_sibling(row); i++) {
        if (kept_cell(row, schema->columns[i]).size)
            buffer_printf(out, ", %s ", schema->columns[i]->name.data);
        kept_write_plain(out, row, schema->columns[i]);
    }
}

static struct buffer *add_json(struct writer *writer, const char *json)
{
    writer_members(writer, text_of(json));
    return &writer->output.buffer;
}

/* Appends a column with the unit of the measure. */
static void add_figure_column(struct writer *writer, struct text name, struct text title,
                              const struct merged_column *measure)
{
    json_add_string(add_json(writer, ",{\"name\":"), name);
    writer_text(writer, "title", title);
    if (measure->unit.size)
        writer_text(writer, "unit", measure->unit);
    writer_members(writer, TEXT("}"));
}

/* The list of columns is left open. */
static void add_spread_columns(struct writer *writer, const struct merged_column *measure)
{
    add_json(writer, SAMPLES_COLUMN);
    add_figure_column(writer, TEXT("min"), TEXT("Least"), measure);
    add_figure_column(writer, TEXT("median"), TEXT("Median"), measure);
    add_figure_column(writer, TEXT("max"), TEXT("Most"), measure);
}

static void finish_columns(struct writer *writer)
{
    add_json(writer, ",{\"name\":\"min_in\",\"title\":\"Least in\",\"member\":true}"
                     ",{\"name\":\"max_in\",\"title\":\"Most in\",\"member\":true}]");
}

static void finish_row(struct writer *writer, const struct spread *spread, bool names_key)
{
    const struct kept_row *ends[] = {spread->min.row, spread->max.row};
    struct buffer label = {0};

    writer_int(writer, "samples", (int64_t)spread->count);
    decimal_write(writer_key(writer, "min"), spread->min.value);
    decimal_write(writer_key(writer, "median"), spread->median);
    decimal_write(writer_key(writer, "max"), spread->max.value);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        label.size = 0;
        if (names_key)
            spread_label(&label, ends[i]);
        else
            source_label(&label, ends[i]->source);
        writer_text(writer, i ? "max_in" : "min_in", buffer_text(&label));
    }
    writer_finish(writer);
    buffer_free(&label);
}

static void write_column(const struct merged_table *table, const struct merged_column *column,
                         struct writer *writer)
{
    struct spread spread = spread_of_column(table, column);

    if (spread.count == 0)
        return;
    writer_start(writer, KIND_ROW);
    writer_string(writer, "table", "spread");
    writer_text(writer, "column", column->name);
    writer_text(writer, "title", column->agreed->title);
    finish_row(writer, &spread, true);
}

void spread_write_columns(const struct merged_table *table, bool is_detail, struct writer *writer)
{
    const struct merged_schema *schema = &table->schema;
    const struct merged_column *straggling = merged_schema_straggling(schema);

    writer_start(writer, KIND_TABLE);
    writer_members(writer, TEXT(",\"id\":\"spread\",\"title\":\"Spread across sources\","
                                "\"key\":[\"column\"],\"columns\":["
                                "{\"name\":\"column\",\"detail\":true},"
                                "{\"name\":\"title\",\"title\":\"Figure\"},"));
    add_spread_columns(writer, straggling);
    finish_columns(writer);
    if (is_detail)
        writer_true(writer, "detail");
    writer_finish(writer);
    write_column(table, straggling, writer);
    for (size_t i = schema->key_count; i < schema->count; i++) {
        const struct merged_column *column = schema->columns[i];

        if (column != straggling && column_is_kept(column) &&
            text_equal(column->unit, straggling->unit) && !column->agreed->detail)
            write_column(table, column, writer);
    }
}

/* The kept rows of a table, taken key by key. */
struct walk {
    const struct merged_table *table;
    const struct merged_column *measure;
    bool lacking_is_zero;
    struct holder *holders; /* in order of source */
    size_t holder_count;
    struct held_row {
        const struct kept_row *row;
        struct holder *holder;
    } * rows;          /* in order of key and source */
    size_t start, end; /* the rows of the current key */
    struct sample *samples;
};

static int compare_keys(const void *first, const void *second)
{
    const struct kept_row *a = ((const struct held_row *)first)->row;
    const struct kept_row *b = ((const struct held_row *)second)->row;

    return a->key == b->key ? COMPARE(a, b) : COMPARE(a->key->place, b->key->place);
}

static struct walk walk_open(const struct merged_table *table, const struct merged_column *measure)
{
    /* A rank that lacks a kernel spent no time in it, but one that lacks a step did not record it.
     */
    struct walk walk = {table, measure, !table->keeps_all && table->schema.parsed.sort_count > 0,
                        alloc_zeroed(table->kept_count + 1, sizeof *walk.holders)};

    walk.rows = alloc_zeroed(table->kept_count + 1, sizeof *walk.rows);
    walk.samples = alloc_zeroed(table->kept_count + 1, sizeof *walk.samples);
    for (size_t i = 0; i < table->kept_count; i++) {
        const struct kept_row *row = &table->kept[i];

        if (i == 0 || source_compare(row[-1].source, row->source) != 0)
            walk.holders[walk.holder_count++].row = row;
        walk.rows[i] = (struct held_row){row, &walk.holders[walk.holder_count - 1]};
    }
    qsort(walk.rows, table->kept_count, sizeof *walk.rows, compare_keys);
    return walk;
}

/* After the last key, the walk can begin again. */
static bool walk_next(struct walk *walk)
{
    walk->start = walk->end;
    while (walk->end < walk->table->kept_count &&
           walk->rows[walk->end].row->key == walk->rows[walk->start].row->key)
        walk->end++;
    if (walk->end == walk->start)
        walk->start = walk->end = 0;
    return walk->end > 0;
}

static void walk_close(struct walk *walk)
{
    free(walk->holders);
    free(walk->rows);
    free(walk->samples);
}

static struct spread walk_spread(struct walk *walk, const struct merged_column *column)
{
    const struct holder *lacking = walk->holders;
    size_t count = 0, zeros = walk->holder_count;

    for (size_t i = walk->start; i < walk->end; i++) {
        count += sample_read(&walk->samples[count], walk->rows[i].row, column);
        zeros -= i == walk->start || walk->rows[i].holder != walk->rows[i - 1].holder;
        lacking += walk->rows[i].holder == lacking;
    }
    return spread_of(walk->samples, count,
                     walk->lacking_is_zero && column->merge == MERGE_SUM ? zeros : 0, lacking->row);
}

static void measure_distances(struct walk *walk)
{
    while (walk_next(walk)) {
        double median = decimal_real(walk_spread(walk, walk->measure).median);
        struct sample sample;

        /* Taking off what the lack of the row would add saves a visit to those that do lack it. */
        for (size_t i = walk->start; i < walk->end; i++)
            if (sample_read(&sample, walk->rows[i].row, walk->measure))
                walk->rows[i].holder->distance += fabs(decimal_real(sample.value) - median) -
                                                  (walk->lacking_is_zero ? fabs(median) : 0);
    }
}

static int compare_distances(const void *first, const void *second)
{
    const struct holder *a = first, *b = second;

    return a->distance != b->distance ? COMPARE(a->distance, b->distance) : COMPARE(a->row, b->row);
}

struct holder *spread_rank_holders(const struct merged_table *table, size_t *count)
{
    struct walk walk = walk_open(table, merged_schema_spread(&table->schema));
    struct holder *holders = walk.holders;

    measure_distances(&walk);
    *count = walk.holder_count;
    qsort(holders, *count, sizeof *holders, compare_distances);
    walk.holders = NULL;
    walk_close(&walk);
    return holders;
}

/* Whether it tells a person which row this is. */
static bool names_row(const struct walk *walk, const struct merged_column *column)
{
    return column->is_key || (column_names_rows(column) && !walk->table->keeps_all);
}

static void write_id(const struct walk *walk, const char *member, const char *suffix,
                     struct writer *writer)
{
    static struct buffer id;

    id.size = 0;
    buffer_printf(&id, "%s%s", walk->table->schema.id.data, suffix);
    writer_text(writer, member, buffer_text(&id));
}

/* The list of columns is left open after those that name a row. Frees the title. */
static void start_header(const struct walk *walk, const char *suffix, char *title, bool is_detail,
                         struct writer *writer)
{
    const struct merged_schema *schema = &walk->table->schema;

    writer_start(writer, KIND_TABLE);
    write_id(walk, "id", suffix, writer);
    writer_string(writer, "title", title);
    writer_text(writer, "measure", walk->measure->name);
    writer_int(writer, "top", KEYS_SHOWN);
    if (is_detail || merged_table_is_detail(walk->table))
        writer_true(writer, "detail");
    merged_schema_write_key(writer_key(writer, "key"), schema);
    writer_json(writer, "columns", TEXT("["));
    for (size_t i = 0; i < schema->count; i++) {
        if (names_row(walk, schema->columns[i])) {
            json_add_string(add_json(writer, "{\"name\":"), schema->columns[i]->name);
            hints_write(&writer->output.buffer, &schema->columns[i]->hints, "");
            add_json(writer, "},");
        }
    }
    free(title);
}

static struct buffer *add_member(struct writer *writer, struct text name)
{
    json_add_string(add_json(writer, ","), name);
    return add_json(writer, ":");
}

static void start_row(const struct walk *walk, const char *suffix, struct writer *writer)
{
    const struct merged_schema *schema = &walk->table->schema;
    const struct kept_row *row = walk->rows[walk->start].row;

    writer_start(writer, KIND_ROW);
    write_id(walk, "table", suffix, writer);
    for (size_t i = 0; i < schema->count; i++) {
        const struct merged_column *column = schema->columns[i];
        struct text cell = column->is_key ? kept_cell(row, column) : row->key->name;

        if (names_row(walk, column) && cell.size)
            buffer_add(add_member(writer, column->name), cell);
    }
}

/* A table without a sort keeps the order of its keys. */
static void write_sort(const struct walk *walk, struct writer *writer)
{
    const struct schema *parsed = &walk->table->schema.parsed;

    if (parsed->sort_count == 0)
        return;
    writer_json(writer, "sort", TEXT("["));
    json_add_string(&writer->output.buffer, parsed->sort[0]);
    add_json(writer, ",\"median\",\"max\"]");
}

/* Beside the spread of the measure, the typical rank has the median of such a column. */
static bool is_companion(const struct walk *walk, const struct merged_column *column)
{
    return column->spread && column != walk->measure && !walk->table->keeps_all;
}

void spread_write_keys(const struct merged_table *table, struct writer *writer)
{
    const struct merged_schema *schema = &table->schema;
    const struct merged_column *measure =
        table->keeps_all ? merged_schema_measure(schema) : merged_schema_spread(schema);
    const char *suffix = table->keeps_all ? "_spread" : "_typical";

    if (!measure || spread_of_column(table, measure).count == 0)
        return;

    struct walk walk = walk_open(table, measure);

    start_header(&walk, suffix,
                 alloc_printf(table->keeps_all ? "%s: spread of %s" : "%s, per rank (%s)",
                              schema->parsed.title.data, measure->agreed->title.data),
                 false, writer);
    add_spread_columns(writer, measure);
    for (size_t i = 0; i < schema->count; i++)
        if (is_companion(&walk, schema->columns[i]))
            add_figure_column(writer, schema->columns[i]->name, schema->columns[i]->agreed->title,
                              schema->columns[i]);
    finish_columns(writer);
    if (table->keeps_all)
        writer_json(writer, "sort", TEXT("[\"max\"]"));
    else
        write_sort(&walk, writer);
    writer_finish(writer);
    while (walk_next(&walk)) {
        struct spread spread = walk_spread(&walk, measure), other;

        if (spread.count == 0)
            continue;
        start_row(&walk, suffix, writer);
        for (size_t i = 0; i < schema->count; i++)
            if (is_companion(&walk, schema->columns[i]) &&
                (other = walk_spread(&walk, schema->columns[i])).count)
                decimal_write(add_member(writer, schema->columns[i]->name), other.median);
        finish_row(writer, &spread, false);
    }
    walk_close(&walk);
}

/* Gives a column to every rank, or else to the straggler and those furthest from the median. */
static void choose_ranks(struct walk *walk, const struct source *straggler)
{
    struct holder *end = walk->holders + walk->holder_count;

    measure_distances(walk);
    for (struct holder *holder = walk->holders; straggler && holder < end; holder++)
        if (source_compare(holder->row->source, straggler) == 0)
            holder->distance = INFINITY;
    for (size_t i = 0; i < size_min(walk->holder_count, RANKS_SHOWN); i++) {
        struct holder *furthest = NULL;

        for (struct holder *holder = walk->holders; holder < end; holder++)
            if (!holder->column && (!furthest || holder->distance > furthest->distance))
                furthest = holder;
        if (furthest && furthest->row->source->rank != UNKNOWN)
            furthest->column = alloc_printf("rank_%lld", (long long)furthest->row->source->rank);
        else if (furthest)
            furthest->column = alloc_printf("source_%td", furthest - walk->holders);
    }
}

void spread_write_ranks(const struct merged_table *table, const struct source *straggler,
                        struct writer *writer)
{
    struct walk walk = walk_open(table, merged_schema_spread(&table->schema));
    struct buffer label = {0};

    if (walk.holder_count > RANKS_SHOWN)
        buffer_printf(&label, ": the %d of %s that stand out most", RANKS_SHOWN,
                      words_count((double)walk.holder_count).text);
    choose_ranks(&walk, straggler);
    start_header(
        &walk, "_by_rank",
        alloc_printf("%s, by rank%s", table->schema.parsed.title.data, buffer_string(&label)),
        !walk.measure->agreed->by_rank && !table->is_asked, writer);
    add_json(writer, SAMPLES_COLUMN);
    add_figure_column(writer, TEXT("median"), TEXT("Median"), walk.measure);
    for (size_t i = 0; i < walk.holder_count; i++) {
        if (walk.holders[i].column) {
            label.size = 0;
            source_label(&label, walk.holders[i].row->source);
            add_figure_column(writer, text_of(walk.holders[i].column), buffer_text(&label),
                              walk.measure);
        }
    }
    add_json(writer, "]");
    write_sort(&walk, writer);
    writer_finish(writer);
    while (walk_next(&walk)) {
        struct spread spread = walk_spread(&walk, walk.measure);

        if (spread.count == 0)
            continue;
        start_row(&walk, "_by_rank", writer);
        writer_int(writer, "samples", (int64_t)spread.count);
        decimal_write(writer_key(writer, "median"), spread.median);
        for (size_t i = walk.start; i < walk.end; i++) {
            const struct holder *holder = walk.rows[i].holder;
            struct text cell = kept_cell(walk.rows[i].row, walk.measure);

            if (holder->column && cell.size &&
                (i == walk.start || holder != walk.rows[i - 1].holder))
                writer_json(writer, holder->column, cell);
        }
        writer_finish(writer);
    }
    for (size_t i = 0; i < walk.holder_count; i++)
        free(walk.holders[i].column);
    buffer_free(&label);
    walk_close(&walk);
}
