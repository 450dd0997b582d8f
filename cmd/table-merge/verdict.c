#include "verdict.h"

#include "spread.h"
#include "table/write.h"
#include "text/quantity.h"

enum { RUNS_SHOWN = 8 };

/* A lead over the median that is smaller than this is taken for noise. */
#define STRAGGLING_LEAD 0.05

enum {
    SEEN,
    MISSING,
    REPEATED,
    STRAGGLER,
    SENTENCES,
    SOURCES = SENTENCES,
    RANKS,
    WORLD_SIZE,
    MISSING_RANKS,
    STRAGGLER_SOURCE,
    STRAGGLER_RANK
};

static const struct column columns[] = {
    [SEEN] = {"seen", "Seen"},
    [MISSING] = {"missing", "Missing"},
    [REPEATED] = {"repeated", "Repeated"},
    [STRAGGLER] = {"straggler", "Straggler"},
    [SOURCES] = {"sources", "Sources", .detail = true},
    [RANKS] = {"ranks", "Ranks", .detail = true},
    [WORLD_SIZE] = {"world_size", "World size", .detail = true},
    [MISSING_RANKS] = {"missing_ranks", "Missing ranks", .detail = true},
    [STRAGGLER_SOURCE] = {"straggler_source", "Straggling source", .detail = true},
    [STRAGGLER_RANK] = {"straggler_rank", "Straggling rank", .detail = true},
};

struct verdict {
    const struct roster *roster;
    struct table table;
    struct buffer sentences[SENTENCES];
    size_t ranked; /* how many members have a rank; they come first */
    int64_t ranks, smallest_world, largest_world;
};

/* Ascending ranks, as "2-5, 9". */
struct runs {
    struct buffer text;
    size_t count, brief_size; /* of the text's first RUNS_SHOWN runs */
    int64_t ranks;
};

static void add_run(struct runs *runs, int64_t first, int64_t last)
{
    if (first > last)
        return;
    buffer_printf(&runs->text, "%s%lld", runs->count ? ", " : "", (long long)first);
    if (last > first)
        buffer_printf(&runs->text, "-%lld", (long long)last);
    if (++runs->count <= RUNS_SHOWN)
        runs->brief_size = runs->text.size;
    runs->ranks += last - first + 1;
}

static void say_count(struct buffer *out, int64_t count, const char *noun)
{
    quantity_write_count(out, count);
    buffer_printf(out, " %s%s", noun, number_plural(count));
}

static void say_runs(struct buffer *out, const struct runs *runs)
{
    buffer_printf(out, "Rank%s %.*s", number_plural(runs->ranks), (int)runs->brief_size,
                  runs->text.data);
    if (runs->count > RUNS_SHOWN) {
        buffer_add_string(out, " and others, ");
        quantity_write_count(out, runs->ranks);
        buffer_add_string(out, " in all");
    }
}

static void take_census(struct verdict *verdict)
{
    struct source *const *members = verdict->roster->members;

    verdict->smallest_world = INT64_MAX;
    for (size_t i = 0; i < verdict->roster->count && members[i]->rank != UNKNOWN; i++) {
        verdict->ranked++;
        verdict->ranks += i == 0 || members[i]->rank != members[i - 1]->rank;
        if (members[i]->world_size > 0) {
            verdict->smallest_world = number_min(verdict->smallest_world, members[i]->world_size);
            verdict->largest_world = number_max(verdict->largest_world, members[i]->world_size);
        }
    }
}

static void say_missing(struct verdict *verdict)
{
    struct runs missing = {0};
    int64_t next = 0;

    for (size_t i = 0; i < verdict->ranked; i++) {
        int64_t rank = verdict->roster->members[i]->rank;

        add_run(&missing, next, number_min(rank, verdict->largest_world) - 1);
        next = rank + 1;
    }
    add_run(&missing, next, verdict->largest_world - 1);
    if (missing.count) {
        say_runs(&verdict->sentences[MISSING], &missing);
        buffer_add_char(&verdict->sentences[MISSING], '.');
        table_text(&verdict->table, MISSING_RANKS, buffer_text(&missing.text));
    }
    buffer_free(&missing.text);
}

static void say_seen(struct verdict *verdict)
{
    struct buffer *out = &verdict->sentences[SEEN];
    int64_t sources = (int64_t)verdict->roster->count;

    table_int(&verdict->table, SOURCES, sources);
    say_count(out, sources, "source");
    if (verdict->ranks) {
        table_int(&verdict->table, RANKS, verdict->ranks);
        buffer_add_string(out, ": ");
        if (verdict->smallest_world == verdict->largest_world) {
            table_int(&verdict->table, WORLD_SIZE, verdict->largest_world);
            quantity_write_count(out, verdict->ranks);
            buffer_add_string(out, " of ");
            say_count(out, verdict->largest_world, "rank");
            say_missing(verdict);
        } else {
            say_count(out, verdict->ranks, "rank");
        }
        if (verdict->smallest_world < verdict->largest_world)
            buffer_printf(out, " of different jobs, whose sizes run from %lld to %lld",
                          (long long)verdict->smallest_world, (long long)verdict->largest_world);
        if ((int64_t)verdict->ranked < sources) {
            buffer_add_string(out, ", and ");
            say_count(out, sources - (int64_t)verdict->ranked, "source");
            buffer_add_string(out, " with no rank");
        }
    }
    buffer_add_char(out, '.');
}

static void say_repeated_ranks(struct verdict *verdict)
{
    struct source *const *members = verdict->roster->members;
    struct runs repeated = {0};
    int64_t first = 0, last = -2;

    for (size_t i = 1; i < verdict->ranked; i++) {
        if (members[i]->rank != members[i - 1]->rank)
            continue;
        if (members[i]->rank > last + 1) {
            add_run(&repeated, first, last);
            first = members[i]->rank;
        }
        last = members[i]->rank;
    }
    add_run(&repeated, first, last);
    if (repeated.count) {
        say_runs(&verdict->sentences[REPEATED], &repeated);
        buffer_add_string(&verdict->sentences[REPEATED], ". ");
    }
    buffer_free(&repeated.text);
}

static void say_repeated(struct verdict *verdict)
{
    struct source *const *members = verdict->roster->members;
    struct buffer *out = &verdict->sentences[REPEATED];
    const struct source *first = NULL;
    int64_t names = 0;

    say_repeated_ranks(verdict);
    for (size_t i = verdict->ranked + 1; i < verdict->roster->count; i++) {
        if (source_compare(members[i], members[i - 1]) == 0 &&
            (i == 1 || source_compare(members[i], members[i - 2]) != 0)) {
            first = first ? first : members[i];
            names++;
        }
    }
    if (first) {
        buffer_add(out, first->name);
        if (names > 1) {
            buffer_add_string(out, " and ");
            say_count(out, names - 1, "other name");
        }
        buffer_add_string(out, ". ");
    }
    if (out->size)
        buffer_add_string(out, "Each is counted.");
}

static void say_figure(struct buffer *out, struct decimal value, const struct schema_column *column)
{
    struct text unit = hints_get(&column->hints, "unit");

    if (text_is(unit, "\"ns\"")) {
        quantity_write_time(out, decimal_real(value));
    } else if (text_is(unit, "\"bytes\"")) {
        quantity_write_size(out, decimal_real(value));
    } else if (text_is(unit, "\"share\"")) {
        quantity_write_share(out, decimal_real(value));
    } else {
        quantity_write_real(out, decimal_real(value));
        buffer_add_string(out, unit.size ? " " : "");
        add_json_content(out, unit);
    }
}

/* Sources with no rank at all may well be one job, since not every profiler records ranks. */
static bool may_be_one_job(const struct verdict *verdict)
{
    return verdict->roster->ranks_differ && verdict->smallest_world >= verdict->largest_world &&
           (verdict->ranked == 0 || verdict->ranked == verdict->roster->count);
}

static void say_straggler(struct verdict *verdict, const struct ledger *ledger)
{
    const struct schema_column *column = schema_straggling(&ledger->schema);
    struct spread spread = spread_of_column(ledger, column);
    double max = decimal_real(spread.max.value), median = decimal_real(spread.median.value);
    struct buffer *out = &verdict->sentences[STRAGGLER];

    if (spread.count < 2)
        return;
    if (!may_be_one_job(verdict)) {
        buffer_add_string(out, "None is named, as these are not one job. The most is in ");
    } else if (max - median <= STRAGGLING_LEAD * median) {
        buffer_add_string(out, "None stands out. The most is in ");
    } else {
        buffer_add_string(out, verdict->ranked ? "" : "If these are one job, ");
        table_text(&verdict->table, STRAGGLER_SOURCE, spread.max.row->source->name);
        if (verdict->ranked)
            table_int(&verdict->table, STRAGGLER_RANK, spread.max.row->source->rank);
    }
    spread_label(out, verdict->roster, spread.max.row);
    if (text_starts(buffer_text(out), TEXT("rank ")))
        out->data[0] = 'R';
    buffer_add_string(out, ": ");
    hints_text(out, &column->hints, "title", column->name);
    buffer_add_string(out, " is ");
    say_figure(out, spread.max.value, column);
    buffer_add_string(out, " against ");
    buffer_add_string(out, spread.count > 2 ? "a median of " : "");
    say_figure(out, spread.median.value, column);
    if (spread.count == 2 && spread.median.row != spread.max.row) {
        buffer_add_string(out, " in ");
        spread_label(out, verdict->roster, spread.median.row);
    }
    if (median > 0 && max > median) {
        buffer_add_string(out, ", or ");
        quantity_write_share(out, max / median - 1);
        buffer_add_string(out, " more");
    }
    buffer_add_char(out, '.');
}

void verdict_write(const struct roster *roster, const struct ledger *straggling,
                   struct writer *writer)
{
    static const struct table_spec spec = {"fleet", "Verdict", columns, COUNT_OF(columns),
                                           .layout = "card"};
    struct verdict verdict = {roster};

    table_open(&verdict.table, &spec, writer);
    take_census(&verdict);
    say_seen(&verdict);
    say_repeated(&verdict);
    if (straggling)
        say_straggler(&verdict, straggling);
    for (size_t i = 0; i < SENTENCES; i++) {
        table_text_if_any(&verdict.table, i, buffer_text(&verdict.sentences[i]));
        buffer_free(&verdict.sentences[i]);
    }
    table_row(&verdict.table);
    table_finish(&verdict.table);
}
