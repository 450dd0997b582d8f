#include "source_list.h"

#include "base/alloc.h"
#include "table/write.h"

struct source_list sources;

static bool ranks_repeat;

struct source *source_create(struct text name)
{
    static struct arena memory;
    struct source *source = arena_alloc(&memory, sizeof *source);

    *source =
        (struct source){arena_copy(&memory, name), UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    return source;
}

void source_list_add(struct source_list *list, struct source *source)
{
    ALLOC_GROW(list->members, list->capacity, list->count + 1);
    list->members[list->count++] = source;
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

struct source *source_read(const struct json *row)
{
    struct source *source = source_create(source_cited(row)->name);

    source_describe(source, row);
    take_count(row, "recording", INT64_MAX, &source->recording);
    take_count(row, "results", INT64_MAX, &source->results);
    return source;
}

const struct source *source_cited(const struct json *row)
{
    static struct buffer scratch;
    static struct intern names; /* in the scope of their rank */
    static struct source_list cited;
    struct text name = json_text(json_member(row, "source"), &scratch);
    int64_t rank = UNKNOWN;

    take_count(row, "rank", INT32_MAX, &rank);

    uint32_t id = intern_add(&names, (uint32_t)rank, name);

    if (id == cited.count) {
        source_list_add(&cited, source_create(name));
        cited.members[id]->rank = rank;
    }
    return cited.members[id];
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

void sources_settle(void)
{
    if (sources.count)
        qsort(sources.members, sources.count, sizeof *sources.members, compare_members);
    for (size_t i = 1; i < sources.count && sources.members[i]->rank != UNKNOWN; i++)
        ranks_repeat |= sources.members[i]->rank == sources.members[i - 1]->rank;
}

void sources_write(struct writer *writer)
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
    for (size_t i = 0; i < sources.count; i++) {
        const struct source *source = sources.members[i];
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

void source_label(struct buffer *out, const struct source *source)
{
    if (!ranks_repeat && source->rank != UNKNOWN)
        buffer_printf(out, "rank %lld", (long long)source->rank);
    else
        buffer_add(out, source->name);
}
