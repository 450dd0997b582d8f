#include "fleet_verdict.h"

#include <math.h>

#include "overview.h"
#include "ranks/skew_report.h"
#include "spread.h"
#include "table/figure.h"
#include "table/verdict.h"
#include "table/view.h"
#include "text/quantity.h"
#include "text/words.h"

enum { RUNS_SHOWN = 8 };

/* A lead over the median that is smaller than this is taken for noise. */
#define STRAGGLING_LEAD 0.05

enum relation { ONE_JOB, RECORDED_AGAIN, UNRELATED };

struct fleet {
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
    if (runs->count > RUNS_SHOWN)
        buffer_printf(out, " and others, %s in all", words_count((double)runs->ranks).text);
    buffer_add_char(out, '.');
}

static struct fleet count_ranks(void)
{
    struct source *const *members = sources.members;
    struct fleet fleet = {.smallest_world = INT64_MAX};

    for (size_t i = 0; i < sources.count && members[i]->rank != UNKNOWN; i++) {
        fleet.ranked++;
        fleet.ranks += i == 0 || members[i]->rank != members[i - 1]->rank;
        if (members[i]->world_size > 0) {
            fleet.smallest_world = number_min(fleet.smallest_world, members[i]->world_size);
            fleet.largest_world = number_max(fleet.largest_world, members[i]->world_size);
        }
    }
    return fleet;
}

static bool has_one_world_size(const struct fleet *fleet)
{
    return fleet->smallest_world == fleet->largest_world;
}

static struct runs find_missing(const struct fleet *fleet)
{
    struct runs missing = {0};
    int64_t next = 0;

    if (!has_one_world_size(fleet))
        return missing;
    for (size_t i = 0; i < fleet->ranked; i++) {
        int64_t rank = sources.members[i]->rank;

        add_run(&missing, next, number_min(rank, fleet->largest_world) - 1);
        next = rank + 1;
    }
    add_run(&missing, next, fleet->largest_world - 1);
    return missing;
}

static void say_seen(struct buffer *out, const struct fleet *fleet)
{
    int64_t unranked = (int64_t)(sources.count - fleet->ranked);

    say_count(out, (int64_t)sources.count, "source");
    if (fleet->ranks) {
        buffer_add_string(out, ": ");
        if (has_one_world_size(fleet))
            buffer_printf(out, "%s of ", words_count((double)fleet->ranks).text);
        say_count(out, has_one_world_size(fleet) ? fleet->largest_world : fleet->ranks, "rank");
        if (fleet->smallest_world < fleet->largest_world)
            buffer_printf(out, " of different jobs, whose sizes run from %lld to %lld",
                          (long long)fleet->smallest_world, (long long)fleet->largest_world);
        if (unranked) {
            buffer_add_string(out, ", and ");
            say_count(out, unranked, "source");
            buffer_add_string(out, " with no rank");
        }
    }
    buffer_add_char(out, '.');
}

static void say_repeated_ranks(struct buffer *out, const struct fleet *fleet)
{
    struct source *const *members = sources.members;
    struct runs repeated = {0};
    int64_t first = 0, last = -2;

    for (size_t i = 1; i < fleet->ranked; i++) {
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
        say_runs(out, &repeated);
        buffer_add_char(out, ' ');
    }
    buffer_free(&repeated.text);
}

static void say_repeated(struct buffer *out, enum relation relation, const struct fleet *fleet)
{
    struct source *const *members = sources.members;
    const struct source *first = NULL;
    int64_t names = 0;

    if (relation == RECORDED_AGAIN)
        say_repeated_ranks(out, fleet);
    for (size_t i = fleet->ranked + 1; i < sources.count; i++) {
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

static void say_figure(struct buffer *out, struct decimal value, const struct merged_column *column)
{
    figure_write(out, cell_of_real(decimal_real(value)), column->agreed, false);
}

static bool joins_sources(const struct skew *skew)
{
    struct member *const *members = skew->job->members;

    for (const struct group *group = skew->groups; group < skew->groups + skew->group_count;
         group++)
        for (size_t i = 1; i < group->count; i++)
            if (members[group->members[i]]->source_number !=
                members[group->members[0]]->source_number)
                return true;
    return false;
}

/* Not every profiler records ranks, so matched collectives also show that sources are one job. */
static enum relation relation_of(const struct fleet *fleet, const struct skew *skew)
{
    if (sources.count < 2)
        return ONE_JOB;
    if (fleet->ranked == 0)
        return skew->group_count && joins_sources(skew) ? ONE_JOB : UNRELATED;
    if (fleet->ranked < sources.count || fleet->smallest_world < fleet->largest_world)
        return UNRELATED;
    if (fleet->ranks == (int64_t)fleet->ranked)
        return ONE_JOB;
    return fleet->ranks > 1 || fleet->largest_world > 1 ? RECORDED_AGAIN : UNRELATED;
}

static void say_relation(struct buffer *out, enum relation relation, const struct fleet *fleet)
{
    if (relation == RECORDED_AGAIN)
        buffer_add_string(out, "These are several recordings of the same ranks, from different "
                               "profiling cycles or runs. To find a straggler, give one recording "
                               "of each rank.");
    else if (relation == UNRELATED)
        buffer_printf(out, "These are not %s.",
                      fleet->ranked ? "the ranks of one job"
                                    : "known to be one job: they have no ranks, and no collective "
                                      "was matched between them");
}

/* Returns the straggler, or NULL. Of two samples, the larger is compared with the smaller. */
static const struct source *say_straggler(struct buffer *out, const struct merged_table *table)
{
    const struct merged_column *column = merged_schema_straggling(&table->schema);
    struct spread spread = spread_of_column(table, column);
    struct decimal usual = spread.count == 2 ? spread.min.value : spread.median;
    double max = decimal_real(spread.max.value), base = decimal_real(usual);
    const struct source *straggler = NULL;

    if (spread.count < 2)
        return NULL;
    if (max - base <= STRAGGLING_LEAD * base)
        buffer_add_string(out, "None stands out. The most is in ");
    else
        straggler = spread.max.row->source;
    spread_label(out, spread.max.row);
    if (text_starts(buffer_text(out), TEXT("rank ")))
        out->data[0] = 'R';
    buffer_printf(out, ": %s is ", column->agreed->title.data);
    say_figure(out, spread.max.value, column);
    buffer_add_string(out, spread.count > 2 ? " against a median of " : " against ");
    say_figure(out, usual, column);
    if (spread.count == 2 && spread.min.row != spread.max.row) {
        buffer_add_string(out, " in ");
        spread_label(out, spread.min.row);
    }
    if (base > 0 && max > base)
        buffer_printf(out, ", or %s more", words_share(max / base - 1).text);
    buffer_add_char(out, '.');
    return straggler;
}

static void set_detail(struct verdict *verdict, const char *name, const char *title, bool is_known,
                       struct cell cell)
{
    verdict_set(verdict, (struct column){name, title, .detail = true},
                is_known ? cell : (struct cell){0});
}

/* Where ranks have collectives, the one that computes most need not be the one that is waited for.
 */
static bool has_unmatched_collectives(const struct merged_table *table)
{
    for (size_t i = 0; i < table->schema.count; i++)
        if (text_is(table->schema.columns[i]->name, "collective_ns"))
            return decimal_real(spread_of_column(table, table->schema.columns[i]).max.value) > 0;
    return false;
}

static struct skew_finding find_straggler(struct skew_sentences sentences, const struct skew *skew,
                                          const struct merged_table *straggling)
{
    static struct member named;
    const struct source *source = NULL;

    if (skew->job->count > 1)
        return skew_say(skew, sentences);
    if (straggling && sources.count > 1 && has_unmatched_collectives(straggling))
        buffer_add_string(sentences.straggler,
                          "Cannot tell, since these reports lack the calls of their collectives. "
                          "Make them with 'profpipe summary', or put 'rank-skew --each' in their "
                          "pipeline.");
    else if (straggling)
        source = say_straggler(sentences.straggler, straggling);
    if (source)
        named = (struct member){source->name, .rank = source->rank};
    return (struct skew_finding){source ? &named : NULL, NAN, NAN};
}

/* For each topic, the tables that bear it out, the best first. */
static const char evidence[] =
    "{\"seen\":[\"sources\"],\"step\":[\"steps_by_rank\"],\"straggler\":[\"rank_waits\",\"spread\"]"
    ","
    "\"straggler_cost\":[\"rank_waits\"],\"typical\":[\"critical_by_source\",\"gpu_by_source\"]}";

struct conclusion fleet_verdict_write(const struct merger *merge, const struct skew *skew,
                                      const struct merged_table *straggling, struct writer *writer)
{
    static struct source straggler;
    struct verdict verdict = {"fleet", "Verdict"};
    struct buffer *seen = verdict_say(&verdict, "seen", "Seen");
    struct buffer *absent = verdict_say(&verdict, "missing", "Missing");
    struct buffer *repeated = verdict_say(&verdict, "repeated", "Repeated");
    struct buffer *unlike = verdict_say(&verdict, "not_one_job", "Job");
    struct buffer *step = verdict_say(&verdict, "step", "Step");
    struct buffer *step_links = verdict_links(&verdict);
    struct skew_sentences sentences = skew_topics(&verdict);
    struct fleet fleet = count_ranks();
    struct runs missing = find_missing(&fleet);
    enum relation relation = relation_of(&fleet, skew);
    struct conclusion conclusion = {relation == ONE_JOB};
    struct skew_finding finding = {NULL, NAN, NAN};

    if (conclusion.is_one_job) {
        finding = find_straggler(sentences, skew, straggling);
        if (finding.straggler) {
            straggler = (struct source){finding.straggler->source, finding.straggler->rank};
            conclusion.straggler = &straggler;
        }
        overview_say(merge, conclusion.straggler, skew->rates.lacks_ranks, step, step_links,
                     &verdict);
    }
    say_seen(seen, &fleet);
    if (missing.count && relation != UNRELATED)
        say_runs(absent, &missing);
    say_relation(unlike, relation, &fleet);
    say_repeated(repeated, relation, &fleet);
    set_detail(&verdict, "sources", "Sources", true, cell_of_int((int64_t)sources.count));
    set_detail(&verdict, "ranks", "Ranks", fleet.ranks, cell_of_int(fleet.ranks));
    set_detail(&verdict, "world_size", "World size", has_one_world_size(&fleet),
               cell_of_int(fleet.largest_world));
    set_detail(&verdict, "missing_ranks", "Missing ranks", missing.count,
               cell_of_text(buffer_text(&missing.text)));
    skew_set_figures(&verdict, skew->job, finding);
    verdict_write(&verdict, writer);
    writer_start_view(writer, "summary", "verdict", NULL, "fleet");
    writer_strings(writer, "leads",
                   (const char *[]){"straggler", "why_late", "straggler_cost", "typical"}, 4);
    writer_strings(writer, "cautions", (const char *[]){"missing", "repeated", "not_one_job"}, 3);
    writer_json(writer, "evidence", text_of(evidence));
    writer_finish(writer);
    buffer_free(&missing.text);
    return conclusion;
}
