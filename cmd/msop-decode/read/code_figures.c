#include "code_figures.h"

#include "base/alloc.h"
#include "values.h"

static const struct measure known[] = {
    {{"executed", "Instructions Executed"}},
    {{"executed", "call_count"}},
    {{"cycles", "Cycles"}},
    {{"cycles", "cycles"}},
    {{"process_bytes", "Process Bytes", "bytes"}, NOT_NEGATIVE},
    {{"l2_hit_rate", "L2Cache Hit Rate", "share"}, PERCENT},
    {{"ub_read_conflict", "UB Read Conflict"}, NOT_NEGATIVE},
    {{"ub_write_conflict", "UB Write Conflict"}, NOT_NEGATIVE},
    {{"vector_utilization", "Vector Utilization Percentage", "share"}, PERCENT},
    {{"running_ns", "running_time(us)", "ns", .help = "the union of its busy intervals"},
     MICROSECONDS},
};

/* Every record has the first two, and the tables of figures have the rest. */
static const char *const reserved[] = {"kind",         "table",       "file",        "line",
                                       "core",         "instruction", "address",     "samples",
                                       "sample_share", "stalls",      "stall_share", NULL};

/* A name that ends in _ns would pass for a time. */
static const char *make_name(struct measures *measures, const struct column *column)
{
    struct buffer name = {0};

    identifier_spell(&name, text_of(column->name ? column->name : column->title),
                     (struct spelling){.limit = 60, .splits_at_capitals = true});
    if (name.size == 0)
        buffer_add_string(&name, "column");
    if (!column->name && text_ends(buffer_text(&name), TEXT("_ns")))
        buffer_add_string(&name, "_value");
    return identifiers_claim(&measures->names, &name, reserved);
}

uint32_t measures_add(struct measures *measures, struct text title, bool is_percent, bool is_hidden)
{
    uint32_t id = intern_find(&measures->titles, 0, title);
    struct measure measure = {0};

    if (id != INTERN_NONE || measures->count == MEASURE_LIMIT)
        return id;
    if (is_percent)
        measure = (struct measure){{.unit = "share"}, PERCENT};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_is(title, known[i].column.title))
            measure = known[i];
    id = intern_add(&measures->titles, 0, title);
    measure.column.title = intern_text(&measures->titles, id).data;
    measure.column.name = make_name(measures, &measure.column);
    measure.column.detail = is_hidden;
    ALLOC_GROW(measures->items, measures->capacity, id + 1);
    measures->items[measures->count++] = measure;
    return id;
}

void measures_free(struct measures *measures)
{
    free(measures->items);
    intern_free(&measures->titles);
    identifiers_free(&measures->names);
}

struct series *series_add(struct series **list, struct arena *arena, uint32_t measure, size_t count)
{
    struct series *series = arena_alloc(arena, sizeof *series + count * sizeof *series->values);

    series->measure = measure;
    series->count = count;
    series->next = *list;
    return *list = series;
}

double series_total(const struct series *list, const struct measures *measures, const char *name)
{
    double total = 0, value;

    while (list && strcmp(measures->items[list->measure].column.name, name) != 0)
        list = list->next;
    for (size_t i = 0; list && i < list->count; i++)
        if (list->values[i].size && number_parse_real(text_trim(list->values[i]), &value) &&
            value > 0)
            total += value;
    return total;
}

static const struct text *value_for(const struct series *series, size_t core)
{
    size_t index = series->is_shared ? 0 : core;

    return index < series->count && series->values[index].data ? &series->values[index] : NULL;
}

bool series_cover(const struct series *list, size_t core)
{
    while (list && !value_for(list, core))
        list = list->next;
    return list != NULL;
}

struct cell series_cell(const struct series *series, const struct measures *measures, size_t core)
{
    const struct measure *measure = &measures->items[series->measure];
    const struct text *text = value_for(series, core);
    struct text bare = text ? text_trim(*text) : TEXT("");
    double value;
    int64_t nanos;

    bare.size -= measure->conversion == PERCENT && text_ends(bare, TEXT("%"));
    if (measure->conversion == AS_WRITTEN || !number_parse_real(bare, &value))
        return value_cell(text ? *text : bare);
    if (value >= 0 && measure->conversion != MICROSECONDS)
        return measure->conversion == PERCENT ? cell_of_real(seven_digits(value / 100))
                                              : value_cell(bare);
    if (value > 0 && value_micros(bare, &nanos) &&
        nanos > 0) /* The simulator writes 0 for one call. */
        return cell_of_int(nanos);
    return (struct cell){0};
}
