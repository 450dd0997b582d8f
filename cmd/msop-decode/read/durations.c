#include "durations.h"

#include "base/alloc.h"
#include "hardware_names.h"
#include "values.h"

static size_t slot_of(struct text subcore)
{
    return core_kind_of(subcore) != CORE_VECTOR ? 0 : text_ends(subcore, TEXT("1")) ? 2 : 1;
}

static void add(struct durations *durations, int64_t block, struct text subcore, struct text micros)
{
    int64_t nanos;

    if (value_is_missing(micros))
        return;
    if (!value_micros(micros, &nanos) || nanos < 0) {
        durations->skipped++;
        return;
    }
    ALLOC_GROW(durations->items, durations->capacity, durations->count + 1);
    durations->items[durations->count++] =
        (struct duration){block, nanos,
                          distributions_add(&durations->subcores, 0,
                                            subcore.size ? subcore : TEXT("core"), (double)nanos)};
}

/* A 310P names no blocks, so they are numbered by their place. */
static int64_t block_id(struct text written, size_t place)
{
    int64_t id;

    return number_parse_int(written, &id) ? id : (int64_t)place;
}

/* [{block_id, duration: [..]}] */
static void read_early(struct durations *durations, const struct json *blocks, struct text op_type)
{
    static const char *const mix[] = {"cube0", "vector0", "vector1"};
    size_t place = 0;

    JSON_EACH_ITEM (entry, blocks) {
        const struct json *times = json_member(entry, "duration");
        int64_t block = block_id(value_of(json_member(entry, "block_id")), place++);
        size_t index = 0;

        if (!json_is(times, JSON_ARRAY) || times->count > COUNT_OF(mix)) {
            durations->skipped++;
            continue;
        }
        JSON_EACH_ITEM (time, times) {
            bool is_mix = times->count > 1 || text_is(op_type, "mix");

            add(durations, block, is_mix ? text_of(mix[index++]) : op_type, value_of(time));
        }
    }
}

/* "Vector0 Duration (μs)" is about vector0, and "Duration (μs)" about the row's core type. */
static struct text subcore_of(struct text heading, struct text core_type, struct buffer *name)
{
    const char *end = text_find(heading, TEXT(" Duration"));

    if (!end)
        return core_type;
    name->size = 0;
    buffer_add_lower(name, text_between(heading.data, end));
    return buffer_text(name);
}

/* A row may be shorter than the headings. */
static void read_row(struct durations *durations, const struct json *headings,
                     const struct json *values, size_t place, struct buffer *scratch)
{
    const struct json *heading = headings + 1;
    struct text id = TEXT(""), core_type = TEXT("");

    JSON_EACH_ITEM (value, values) {
        struct text title = value_of(heading);

        if (text_is(title, "Block ID"))
            id = value_of(value);
        else if (text_is(title, "Core Type"))
            core_type = value_of(value);
        else if (text_find(title, TEXT("Duration")))
            add(durations, block_id(id, place), subcore_of(title, core_type, scratch),
                value_of(value));
        else
            durations->skipped++;
        heading += heading->span;
    }
}

/* {head_name: [..], row: [{value: [..]}]} */
static void read_table(struct durations *durations, const struct json *table)
{
    const struct json *headings = json_member(table, "head_name"),
                      *rows = json_member(table, "row");
    struct buffer scratch = {0};
    size_t place = 0;

    JSON_EACH_ITEM (row, rows) {
        const struct json *values = json_member(row, "value");

        if (json_is(headings, JSON_ARRAY) && json_is(values, JSON_ARRAY) &&
            values->count <= headings->count)
            read_row(durations, headings, values, place, &scratch);
        else
            durations->skipped++;
        place++;
    }
    buffer_free(&scratch);
}

static void read_csv(struct durations *durations, const struct csv *csv)
{
    size_t block = csv_column(csv, "block_id"), subcore = csv_column(csv, "sub_block_id");
    size_t cube = csv_column(csv, "aic_time(us)"), vector = csv_column(csv, "aiv_time(us)");

    for (size_t row = 0; row < csv->row_count; row++)
        add(durations, block_id(csv_cell(csv, row, block), row), csv_cell(csv, row, subcore),
            csv_cell(csv, row, value_is_missing(csv_cell(csv, row, cube)) ? vector : cube));
}

static void gather_blocks(struct durations *durations)
{
    for (size_t i = 0; i < durations->count; i++) {
        const struct duration *duration = &durations->items[i];
        int64_t *place = intmap_add(&durations->places, (uint64_t)duration->block);

        if (*place == 0) {
            ALLOC_GROW(durations->blocks, durations->block_capacity, durations->block_count + 1);
            durations->blocks[durations->block_count++] =
                (struct block_time){*duration, {NAN, NAN, NAN}};
            *place = (int64_t)durations->block_count;
        }

        struct block_time *block = &durations->blocks[*place - 1];

        block->nanos[slot_of(durations->subcores.items[duration->subcore].name)] =
            (double)duration->nanos;
        if (duration->nanos > block->longest.nanos)
            block->longest = *duration;
    }
}

/* The first wins a tie. */
static void find_slowest(struct durations *durations)
{
    for (size_t i = 0; i < durations->block_count; i++)
        distribution_add(&durations->longest, (double)durations->blocks[i].longest.nanos);
    distribution_sort(&durations->longest);
    durations->slowest = alloc_zeroed(durations->subcores.count + 1, sizeof *durations->slowest);
    for (size_t i = durations->count; i-- > 0;) {
        const struct duration *duration = &durations->items[i];

        if ((double)duration->nanos >= durations->subcores.items[duration->subcore].max)
            durations->slowest[duration->subcore] = duration->block;
        if ((double)duration->nanos >= durations->longest.max)
            durations->slowest_of_all = duration;
    }
}

double durations_on(const struct durations *durations, int64_t block, struct text subcore)
{
    const int64_t *place = intmap_find(&durations->places, (uint64_t)block);

    if (!place)
        return NAN;
    if (durations->count == durations->block_count)
        return (double)durations->blocks[*place - 1].longest.nanos;
    return durations->blocks[*place - 1].nanos[slot_of(subcore)];
}

void durations_read(struct durations *durations, const struct replay *replay)
{
    static const char *const titles[] = {"PipeUtilization",
                                         "ArithmeticUtilization",
                                         "ResourceConflictRatio",
                                         "Memory",
                                         "L2Cache",
                                         "MemoryL0",
                                         "MemoryUB"};
    const struct json *frame = replay_json(replay, FRAME_BASIC);

    *durations = (struct durations){0};
    read_table(durations, json_member(frame, "mix_block_detail"));
    if (!durations->count) {
        const struct json *blocks = json_member(frame, "block_detail");

        read_table(durations, blocks);
        read_early(durations, blocks, value_of(json_member(frame, "op_type")));
    }
    for (size_t i = 0; i < COUNT_OF(titles) && !durations->count; i++) {
        const struct csv *csv = replay_csv(replay, titles[i]);

        if (csv)
            read_csv(durations, csv);
    }
    distributions_sort(&durations->subcores);
    gather_blocks(durations);
    find_slowest(durations);
}

void durations_free(struct durations *durations)
{
    free(durations->items);
    free(durations->slowest);
    free(durations->blocks);
    free(durations->longest.values);
    intmap_free(&durations->places);
    distributions_free(&durations->subcores);
}
