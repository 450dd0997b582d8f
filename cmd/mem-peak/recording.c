#include "recording.h"

#include "ranges/frame.h"
#include "table/row.h"

enum { MOST_POOLS = 4096 };

/* So that the difference of two levels, or of a level and a change, always fits. */
#define BYTE_LIMIT (INT64_C(1) << 60)

struct open_names {
    struct text_nest operators, ranges;
};

void periods_add(struct periods *periods, struct period period)
{
    struct period *last = periods->count ? &periods->items[periods->count - 1] : NULL;

    if (period.start >= period.end)
        return;
    if (last && period.start <= last->end) {
        last->end = number_max(last->end, period.end);
        return;
    }
    ALLOC_GROW(periods->items, periods->capacity, periods->count + 1);
    periods->items[periods->count++] = period;
}

static uint32_t name_of(struct recording *recording, const struct record *record, enum field field)
{
    return intern_add(&recording->names, 0, record_text(record, field));
}

static struct open_names *open_on_thread(struct recording *recording, const struct record *event)
{
    uint32_t thread = threads_find(&recording->threads, event);

    ALLOC_GROW(recording->open, recording->open_capacity, thread + 1);
    return &recording->open[thread];
}

/* Nearly every allocation is made in one of these, which says nothing of its purpose. */
static bool only_allocates(struct text name)
{
    return text_take(&name, TEXT("aten::")) &&
           (text_starts(name, TEXT("empty")) || text_starts(name, TEXT("new_empty")) ||
            text_starts(name, TEXT("resize_")));
}

enum { IS_WINDOW = 1, MAY_OWN = 2, IS_OPERATOR = 4, ONLY_ALLOCATES = 8, IS_MODULE = 16 };

static uint32_t traits_of(struct scope *scope, struct text domain, struct text name)
{
    bool is_window =
        !name_choice_is_empty(&scope->windows) && name_choice_has(&scope->windows, name);

    return (is_window ? IS_WINDOW : 0) |
           (text_is(domain, "python") || text_is(domain, "api") ? 0 : MAY_OWN) |
           (text_is(domain, "op") || text_starts(name, TEXT("aten::")) ? IS_OPERATOR : 0) |
           (only_allocates(name) ? ONLY_ALLOCATES : 0) |
           (text_is(domain, "module") ? IS_MODULE : 0);
}

static void add_range(struct recording *recording, const struct record *range)
{
    struct text name = record_text(range, FIELD_NAME);
    int64_t start = record_time(range, FIELD_TS);
    uint32_t *traits =
        model_memo_find(&recording->known, range, FIELD_BIT(FIELD_DOMAIN) | FIELD_BIT(FIELD_NAME));

    if (*traits == MEMO_NONE)
        *traits = traits_of(recording->scope, record_domain(range), name);
    if (*traits & IS_WINDOW)
        periods_add(&recording->windows, (struct period){start, record_end(range)});
    if (!(*traits & MAY_OWN))
        return;

    struct open_names *open = open_on_thread(recording, range);
    struct text_nest *nest = *traits & IS_OPERATOR ? &open->operators : &open->ranges;

    if (*traits & ONLY_ALLOCATES && nest_innermost(&nest->nest, start))
        return;
    buffer_add(text_nest_prepare(nest, range),
               *traits & IS_MODULE ? frame_module_class(name) : name);
    text_nest_push(nest, range);
}

static uint32_t owner_of(struct recording *recording, const struct record *event)
{
    struct open_names *open = open_on_thread(recording, event);
    int64_t now = record_time(event, FIELD_TS);
    uint32_t range = intern_add(&recording->names, 0, text_nest_innermost(&open->ranges, now));

    return intern_add(&recording->owners, range, text_nest_innermost(&open->operators, now));
}

static bool is_on_chosen_device(const struct recording *recording, const struct record *event)
{
    const struct list *chosen = &recording->scope->devices;

    return record_has(event, FIELD_DEVICE) &&
           (chosen->count == 0 || list_has(chosen, record_text(event, FIELD_DEVICE)));
}

static int64_t read_bytes(const struct reader *reader, struct row counter, const char *field)
{
    int64_t bytes;

    if (!json_int(json_member(counter.json, field), &bytes) || bytes > BYTE_LIMIT ||
        bytes < -BYTE_LIMIT)
        reader_die(reader, "a counter of memory needs '%s', a whole number of bytes below 2^60",
                   field);
    return bytes;
}

static void add_counter(struct recording *recording, const struct reader *reader)
{
    const struct record *record = &reader->record;
    struct row counter = row_of_record(record, &recording->scratch);
    bool is_reserve = row_is(counter, "series", "reserved");

    if (!is_reserve && !row_is(counter, "series", "allocated"))
        return;

    size_t known = recording->pool_keys.count;
    uint32_t number = intern_add(&recording->pool_keys, name_of(recording, record, FIELD_PID),
                                 record_text(record, FIELD_DEVICE));

    if (number >= MOST_POOLS)
        reader_die(reader, "over %d pairs of process and device have memory; choose with --device",
                   MOST_POOLS);
    ALLOC_GROW(recording->pools, recording->pool_capacity, number + 1);

    struct pool *pool = &recording->pools[number];
    int64_t level = read_bytes(reader, counter, "value");

    if (number == known || is_reserve)
        pool->reserved = is_reserve ? level : -1;
    if (is_reserve)
        return;

    struct sample sample = {record_time(record, FIELD_TS), read_bytes(reader, counter, "bytes"),
                            level, pool->reserved, .owner = owner_of(recording, record)};

    pool->is_relative |= row_is(counter, "relative", "true");
    pool->is_unpaired |= !record_int(record, FIELD_ID, &sample.id);
    memcpy(sorter_add(recording->samples, (struct sort_key){number, pool->sample_count++},
                      sizeof sample),
           &sample, sizeof sample);
}

static void add_failure(struct recording *recording, const struct record *mark)
{
    struct failures *failures = &recording->failures;
    int64_t now = record_time(mark, FIELD_TS);

    if (now < recording->scope->from_ns || now >= recording->scope->to_ns || failures->count++ > 0)
        return;
    failures->ts_ns = now;
    failures->device = name_of(recording, mark, FIELD_DEVICE);
    failures->owner = owner_of(recording, mark);
    record_int(mark, FIELD_BYTES, &failures->bytes);
}

static void add_step(struct recording *recording, const struct record *record)
{
    struct row row = row_of_record(record, &recording->scratch);
    int64_t start = row_int(row, "ts_ns", TIME_LIMIT), length = row_int(row, "dur_ns", 0);
    const char *phase = recording->scope->phase;

    if (start < -TIME_LIMIT || start >= TIME_LIMIT || length <= 0 || length > TIME_LIMIT)
        return;
    ALLOC_GROW(recording->steps, recording->step_capacity, recording->step_count + 1);
    recording->steps[recording->step_count++] = (struct step){
        {start, start + length},
        row_int(row, "step", 0),
        record_has(record, FIELD_PID) ? name_of(recording, record, FIELD_PID) : INTERN_NONE,
        !phase || row_is(row, "phase", phase)};
}

void recording_add(struct recording *recording, const struct reader *reader)
{
    const struct record *record = &reader->record;

    if (kind_is_event(record->kind)) {
        recording->extent.start =
            number_min(recording->extent.start, record_time(record, FIELD_TS));
        recording->extent.end = number_max(recording->extent.end, record_end(record) + 1);
    }
    if (record->kind == KIND_RANGE)
        add_range(recording, record);
    else if (record->kind == KIND_COUNTER && is_on_chosen_device(recording, record))
        add_counter(recording, reader);
    else if (record->kind == KIND_MARK && is_on_chosen_device(recording, record) &&
             text_is(record_text(record, FIELD_NAME), "[OutOfMemory]"))
        add_failure(recording, record);
    else if (record->kind == KIND_DEVICE)
        *intmap_add(&recording->capacities, name_of(recording, record, FIELD_ID)) =
            row_int(row_of_record(record, &recording->scratch), "memory_bytes", 0);
    else if (record_is_table(record, "steps"))
        recording->step_count = 0;
    else if (record_is_row(record, "steps"))
        add_step(recording, record);
}

void recording_free(struct recording *recording)
{
    for (size_t i = 0; i < recording->open_capacity; i++) {
        text_nest_free(&recording->open[i].operators);
        text_nest_free(&recording->open[i].ranges);
    }
    sorter_free(recording->samples);
    intern_free(&recording->names);
    intern_free(&recording->pool_keys);
    intern_free(&recording->owners);
    intmap_free(&recording->capacities);
    threads_free(&recording->threads);
    buffer_free(&recording->scratch);
    free(recording->pools);
    free(recording->steps);
    free(recording->windows.items);
    free(recording->open);
}
