#include "roster.h"

#include "base/alloc.h"
#include "table/write.h"

struct source *roster_new_source(struct roster *roster, struct text name)
{
    struct source *source = arena_alloc(&roster->memory, sizeof *source);

    *source = (struct source){
        arena_copy(&roster->memory, name), UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    return source;
}

void roster_enrol(struct roster *roster, struct source *source)
{
    ALLOC_GROW(roster->members, roster->capacity, roster->count + 1);
    roster->members[roster->count++] = source;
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

struct source *roster_read_source(struct roster *roster, const struct json *row)
{
    struct source *source = roster_new_source(roster, roster_cited(roster, row)->name);

    source_describe(source, row);
    take_count(row, "recording", INT64_MAX, &source->recording);
    take_count(row, "results", INT64_MAX, &source->results);
    return source;
}

const struct source *roster_cited(struct roster *roster, const struct json *row)
{
    static struct buffer scratch;
    struct text name = json_text(json_member(row, "source"), &scratch);
    size_t known = roster->cited_keys.count;
    int64_t rank = UNKNOWN;

    take_count(row, "rank", INT32_MAX, &rank);

    uint32_t id = intern_add(&roster->cited_keys, (uint32_t)rank, name);

    if (id == known) {
        ALLOC_GROW(roster->cited, roster->cited_capacity, known + 1);
        roster->cited[id] = roster_new_source(roster, name);
        roster->cited[id]->rank = rank;
    }
    return roster->cited[id];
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

void roster_settle(struct roster *roster)
{
    if (roster->count)
        qsort(roster->members, roster->count, sizeof *roster->members, compare_members);
    roster->ranks_differ = true;
    for (size_t i = 1; i < roster->count && roster->members[i]->rank != UNKNOWN; i++)
        roster->ranks_differ &= roster->members[i]->rank != roster->members[i - 1]->rank;
}

void roster_write(const struct roster *roster, struct writer *writer)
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
    static const struct table_spec spec = {ROSTER_TABLE, "Sources", columns, COUNT_OF(columns),
                                           .detail = true};
    struct table table;

    table_open(&table, &spec, writer);
    for (size_t i = 0; i < roster->count; i++) {
        const struct source *source = roster->members[i];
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

void roster_label(struct buffer *out, const struct roster *roster, const struct source *source)
{
    if (roster->ranks_differ && source->rank != UNKNOWN)
        buffer_printf(out, "rank %lld", (long long)source->rank);
    else
        buffer_add(out, source->name);
}

void roster_free(struct roster *roster)
{
    free(roster->members);
    free(roster->cited);
    intern_free(&roster->cited_keys);
    arena_free(&roster->memory);
}
