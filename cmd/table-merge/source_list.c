#include "source_list.h"

#include "base/alloc.h"
#include "table/write.h"

struct source *source_list_create(struct source_list *sources, struct text name)
{
    struct source *source = arena_alloc(&sources->memory, sizeof *source);

    *source = (struct source){
        arena_copy(&sources->memory, name), UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    return source;
}

void source_list_add(struct source_list *sources, struct source *source)
{
    ALLOC_GROW(sources->members, sources->capacity, sources->count + 1);
    sources->members[sources->count++] = source;
}

static void take_count(const struct json *record, const char *name, int64_t limit, int64_t *count)
{
    int64_t value;

    if (json_int(json_member(record, name), &value) && value >= 0 && value <= limit)
        *count = value;
}

void source_describe(struct source *source, const struct json *record)
{
    take_count(record, "rank", INT32_MAX, &source->rank);
    take_count(record, "world_size", INT32_MAX, &source->world_size);
    take_count(record, "dur_ns", INT64_MAX, &source->dur_ns);
}

struct source *source_list_read(struct source_list *sources, const struct json *row)
{
    struct source *source = source_list_create(sources, source_list_cited(sources, row)->name);

    source_describe(source, row);
    take_count(row, "recording", INT64_MAX, &source->recording);
    take_count(row, "results", INT64_MAX, &source->results);
    return source;
}

const struct source *source_list_cited(struct source_list *sources, const struct json *row)
{
    static struct buffer scratch;
    struct text name = json_text(json_member(row, "source"), &scratch);
    size_t known = sources->cited_keys.count;
    int64_t rank = UNKNOWN;

    take_count(row, "rank", INT32_MAX, &rank);

    uint32_t id = intern_add(&sources->cited_keys, (uint32_t)rank, name);

    if (id == known) {
        ALLOC_GROW(sources->cited, sources->cited_capacity, known + 1);
        sources->cited[id] = source_list_create(sources, name);
        sources->cited[id]->rank = rank;
    }
    return sources->cited[id];
}

static int compare_counts(int64_t a, int64_t b)
{
    return COMPARE((uint64_t)a, (uint64_t)b); /* UNKNOWN goes last. */
}

int source_compare(const struct source *a, const struct source *b)
{
    if (a == b)
        return 0;
    return a->rank != b->rank ? compare_counts(a->rank, b->rank) : text_compare(a->name, b->name);
}

static int compare_members(const void *first, const void *second)
{
    const struct source *a = *(struct source *const *)first, *b = *(struct source *const *)second;
    int sign = source_compare(a, b);

    sign = sign ? sign : compare_counts(a->world_size, b->world_size);
    sign = sign ? sign : compare_counts(a->dur_ns, b->dur_ns);
    return sign ? sign : compare_counts(a->results, b->results);
}

void source_list_settle(struct source_list *sources)
{
    if (sources->count)
        qsort(sources->members, sources->count, sizeof *sources->members, compare_members);
    sources->ranks_differ = true;
    for (size_t i = 1; i < sources->count && sources->members[i]->rank != UNKNOWN; i++)
        sources->ranks_differ &= sources->members[i]->rank != sources->members[i - 1]->rank;
}

void source_list_write(const struct source_list *sources, struct writer *writer)
{
    enum { NAME, FIRST_COUNT };
    static const struct column columns[] = {
        {"source", "Source", .key = true},
        {"rank", "Rank", .key = true},
        {"world_size", "Of"},
        {"dur_ns", "Captured", "ns"},
        {"recording", "Recording", .detail = true},
        {"results", "Results", .detail = true},
    };
    static const struct table_spec spec = {SOURCES_TABLE, "Sources", columns, COUNT_OF(columns),
                                           .detail = true};
    struct table table;

    table_open(&table, &spec, writer);
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *source = sources->members[i];
        const int64_t counts[] = {source->rank, source->world_size, source->dur_ns,
                                  source->recording, source->results};

        table_text(&table, NAME, source->name);
        for (size_t j = 0; j < COUNT_OF(counts); j++)
            if (counts[j] != UNKNOWN)
                table_int(&table, FIRST_COUNT + j, counts[j]);
        table_row(&table);
    }
    table_finish(&table);
}

void source_list_label(struct buffer *out, const struct source_list *sources,
                       const struct source *source)
{
    if (sources->ranks_differ && source->rank != UNKNOWN)
        buffer_printf(out, "rank %lld", (long long)source->rank);
    else
        buffer_add(out, source->name);
}

void source_list_free(struct source_list *sources)
{
    free(sources->members);
    free(sources->cited);
    intern_free(&sources->cited_keys);
    arena_free(&sources->memory);
}
