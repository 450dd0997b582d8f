#include "tally.h"

#include "stream/selection.h"
#include "stream/table.h"

enum { DOMAINS, FILTER, WINDOWS, WINDOW_WALL, RANGES, RANGE_WALL, GPU, DROPPED_GPU };

static const struct column columns[] = {
    [DOMAINS] = {"domain", "Domain", .key = true},
    [FILTER] = {"filter", "Filter", .key = true},
    [WINDOWS] = {"windows", "Windows", .merge = "sum"},
    [WINDOW_WALL] = {"window_wall_ns", "Wall time of windows", "ns",
                     .help = "from the first window's start to the last one's end"},
    [RANGES] = {"ranges", "Ranges", .merge = "sum"},
    [RANGE_WALL] = {"range_wall_ns", "Wall time of ranges", "ns",
                    .help = "from the first selected range's start to the last one's end"},
    [GPU] = {"gpu_ns", "GPU time kept", "ns", "sum"},
    [DROPPED_GPU] = {"dropped_gpu_ns", "GPU time left out", "ns", "sum"},
};

static const struct table_spec spec = {SELECTION_TABLE, "Selection", columns, COUNT_OF(columns),
                                       .layout = "card"};

void tally_add(struct tally *tally, enum kind kind, int64_t start, int64_t dur_ns, bool kept)
{
    if (kind_is_gpu_work(kind)) {
        number_add(kept ? &tally->gpu_ns : &tally->dropped_gpu_ns, dur_ns);
        ++*(kept ? &tally->operations : &tally->dropped_operations);
    } else if (kind == KIND_RANGE && !kept) {
        tally->dropped_ranges++;
    } else if (kind == KIND_RANGE) {
        bool first = tally->ranges++ == 0;

        tally->first_start = first ? start : number_min(tally->first_start, start);
        tally->last_end = first ? start + dur_ns : number_max(tally->last_end, start + dur_ns);
    }
}

static void set_description(struct table *table, const struct criteria *criteria)
{
    struct buffer words = {0};

    list_join(&criteria->domains, &words);
    table_text(table, DOMAINS, words.size ? buffer_text(&words) : TEXT("(all)"));
    words.size = 0;
    criteria_describe(criteria, &words);
    table_text(table, FILTER, words.size ? buffer_text(&words) : TEXT("(none)"));
    buffer_free(&words);
}

void tally_write(const struct tally *tally, const struct criteria *criteria,
                 const struct cover *windows, struct writer *writer)
{
    struct table table;

    if (tally->ranges == 0 && tally->dropped_ranges > 0 && criteria_keep_kind(criteria, KIND_RANGE))
        writer_warning(writer, "the filter kept none of the %lld range%s",
                       (long long)tally->dropped_ranges, number_plural(tally->dropped_ranges));
    if (tally->operations == 0 && tally->dropped_operations > 0 && criteria_select_work(criteria))
        writer_warning(writer, "the filter kept none of the %lld GPU operation%s",
                       (long long)tally->dropped_operations,
                       number_plural(tally->dropped_operations));
    table_open(&table, &spec, writer);
    set_description(&table, criteria);
    if (windows->count > 0) {
        table_int(&table, WINDOWS, windows->count);
        table_int(&table, WINDOW_WALL, cover_span(windows));
    }
    table_int(&table, RANGES, tally->ranges);
    if (tally->ranges > 0)
        table_int(&table, RANGE_WALL, tally->last_end - tally->first_start);
    if (tally->gpu_ns > 0 || tally->dropped_gpu_ns > 0) {
        table_int(&table, GPU, tally->gpu_ns);
        table_int(&table, DROPPED_GPU, tally->dropped_gpu_ns);
    }
    table_row(&table);
    table_finish(&table);
}
