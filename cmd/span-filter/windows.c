#include "windows.h"

#include "base/alloc.h"

struct window_tally {
    int64_t count, first_ns, dur_ns;
};

void windows_add(struct windows *windows, const struct record *range)
{
    int64_t start = record_time(range, FIELD_TS), end = record_end(range);
    uint32_t name = intern_add(&windows->names, 0, record_text(range, FIELD_NAME));

    ALLOC_GROW(windows->tallies, windows->tally_capacity, name + 1);
    if (windows->tallies[name].count++ == 0)
        windows->tallies[name].first_ns = start;
    number_add(&windows->tallies[name].dur_ns, end - start);

    if (windows->count == 0 || start > windows->cover.end) {
        ALLOC_GROW(windows->stretches, windows->capacity, windows->count + 1);
        windows->stretches[windows->count++].start = start;
    }
    cover_add(&windows->cover, start, end);
    windows->stretches[windows->count - 1].end = windows->cover.end;
}

bool windows_overlap(struct windows *windows, int64_t start, int64_t end)
{
    while (windows->passed < windows->count && windows->stretches[windows->passed].end <= start)
        windows->passed++;
    return windows->passed < windows->count &&
           stretch_overlaps(windows->stretches[windows->passed], start, end);
}

void windows_write(const struct windows *windows, struct writer *writer)
{
    enum { NAME, COUNT, FIRST, WALL };
    static const struct column columns[] = {
        [NAME] = {"name", "Window", .key = true},
        [COUNT] = {"count", "Count", .merge = "sum"},
        [FIRST] = {"ts_ns", "First start", "ns"},
        [WALL] = {"dur_ns", "Wall time", "ns", "sum"},
    };
    static const struct table_spec spec = {WINDOWS_TABLE, "Windows", columns, COUNT_OF(columns)};
    struct table table;

    table_open(&table, &spec, writer);
    for (uint32_t i = 0; i < windows->names.count; i++) {
        table_text(&table, NAME, intern_text(&windows->names, i));
        table_int(&table, COUNT, windows->tallies[i].count);
        table_int(&table, FIRST, windows->tallies[i].first_ns);
        table_int(&table, WALL, windows->tallies[i].dur_ns);
        table_row(&table);
    }
    table_finish(&table);
}

void windows_free(struct windows *windows)
{
    free(windows->stretches);
    free(windows->tallies);
    intern_free(&windows->names);
}
