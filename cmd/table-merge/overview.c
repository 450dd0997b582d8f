#include "overview.h"

#include "base/alloc.h"
#include "spread.h"
#include "table/links.h"
#include "table/row_writer.h"
#include "text/words.h"

enum { PROFILES_SHOWN = 40 };

/* The first kept row of a source, or NULL. The table may be NULL. */
static const struct kept_row *first_row(const struct merged_table *table,
                                        const struct source *source)
{
    size_t low = 0, count = table ? table->kept_count : 0;

    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;

        if (source_compare(table->kept[middle].source, source) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && source_compare(table->kept[low].source, source) == 0 ? &table->kept[low]
                                                                               : NULL;
}

static struct spread spread_in_source(const struct merged_table *table, const char *name,
                                      const struct source *source)
{
    static struct sample *samples;
    static size_t capacity;
    const struct kept_row *row = first_row(table, source);
    const struct merged_column *column = row ? merged_schema_find(&table->schema, name) : NULL;
    size_t count = 0;

    for (; column && row < table->kept + table->kept_count &&
           source_compare(row->source, source) == 0;
         row++) {
        ALLOC_GROW(samples, capacity, count + 1);
        count += sample_read(&samples[count], row, column);
    }
    return spread_of_samples(samples, count);
}

/* That of the critical path, or else the median step. False if the source has no steps. */
static bool find_step(const struct merger *merge, const struct source *source, struct sample *step)
{
    struct spread marked = spread_in_source(merge_find(merge, "steps"), "dur_ns", source);
    struct spread path = spread_in_source(merge_find(merge, "critical_basis"), "step_ns", source);

    *step = (struct sample){path.count ? path.median : marked.median, marked.min.row};
    return marked.count > 0;
}

static struct place place_of_path(const struct source *source)
{
    return (struct place){.is_critical = true,
                          .source = source->name,
                          .has_rank = source->rank != UNKNOWN,
                          .rank = source->rank};
}

static void say_source(struct buffer *out, struct buffer *links, const struct source *source)
{
    size_t start = out->size;

    source_label(out, source);
    links_add(links, text_after(buffer_text(out), start), place_of_path(source));
}

static void say_end(struct buffer *out, struct buffer *links, const char *lead, struct sample end)
{
    buffer_printf(out, "%s %s (", lead, words_time(decimal_real(end.value)).text);
    say_source(out, links, end.row->source);
    buffer_add_char(out, ')');
}

static void say_step(struct buffer *out, struct buffer *links, const struct merger *merge,
                     struct verdict *verdict)
{
    struct sample *steps = alloc_zeroed(sources.count + 1, sizeof *steps);
    size_t count = 0;

    for (size_t i = 0; i < sources.count; i++)
        count += find_step(merge, sources.members[i], &steps[count]);

    struct spread spread = spread_of_samples(steps, count);

    free(steps);
    if (count < 2)
        return;
    buffer_printf(out, "%s on ", words_time(decimal_real(spread.median)).text);
    if (decimal_compare(spread.min.value, spread.max.value) == 0) {
        buffer_add_string(out, count == sources.count ? "every rank" : "every rank that has steps");
    } else {
        say_end(out, links, "the median rank, from", spread.min);
        say_end(out, links, " to", spread.max);
    }
    buffer_add_char(out, '.');
    verdict_set(verdict, (struct column){"step_ns", "Typical step", "ns", .detail = true},
                cell_of_int(spread.median.whole));
}

static struct text limit_of(const struct kept_row *row)
{
    const struct merged_column *limit = merged_schema_find(&row->key->table->schema, "limit");

    return limit ? kept_cell(row, limit) : TEXT("");
}

static bool is_sentence(const struct kept_row *row, const struct merged_column *column)
{
    return !column->agreed->detail && text_starts(kept_cell(row, column), TEXT("\""));
}

static void say_first_finding(struct buffer *out, const struct kept_row *row)
{
    const struct merged_schema *schema = &row->key->table->schema;

    for (size_t i = 0; i < schema->count; i++) {
        if (is_sentence(row, schema->columns[i])) {
            kept_write_plain(out, row, schema->columns[i]);
            return;
        }
    }
}

/* The first table that a person sees and that has a spread, or NULL. */
static const struct merged_table *find_leading(const struct merger *merge)
{
    for (size_t i = 0; i < merge->ids.count; i++)
        if (!merged_table_is_detail(merge->tables[i]) &&
            merged_schema_spread(&merge->tables[i]->schema))
            return merge->tables[i];
    return NULL;
}

/*
 * The verdict of the rank that is nearest to the medians, among those with the commonest limit, or
 * NULL. `alike` counts the ranks with that limit.
 */
static const struct kept_row *find_typical(const struct merger *merge,
                                           const struct merged_table *verdicts,
                                           const struct source *straggler, size_t *alike)
{
    const struct merged_table *leading = find_leading(merge);
    const struct kept_row *typical = NULL;
    size_t count = 0, *ranks = alloc_zeroed(verdicts->kept_count + 1, sizeof *ranks);
    struct holder *holders = leading ? spread_rank_holders(leading, &count) : NULL;
    struct intern limits = {0};

    for (size_t i = 0; i < verdicts->kept_count; i++)
        ranks[intern_add(&limits, 0, limit_of(&verdicts->kept[i]))]++;
    *alike = 0;
    for (size_t i = 0; i < count; i++) {
        const struct kept_row *row = first_row(verdicts, holders[i].row->source);

        if (!row || (straggler && source_compare(row->source, straggler) == 0))
            continue;
        if (ranks[intern_find(&limits, 0, limit_of(row))] > *alike) {
            *alike = ranks[intern_find(&limits, 0, limit_of(row))];
            typical = row;
        }
    }
    intern_free(&limits);
    free(holders);
    free(ranks);
    return typical;
}

/* A verdict without a limit has no one line that sums it up, so all of it is repeated. */
static void repeat_verdict(struct verdict *verdict, const struct kept_row *row)
{
    const struct merged_schema *schema = &row->key->table->schema;
    struct buffer *out = verdict_say(verdict, "typical", "Typical");

    buffer_add_string(out, "The lines below are those of ");
    say_source(out, verdict_links(verdict), row->source);
    buffer_add_string(out, ", which is nearest to the median.");
    for (size_t i = 0; i < schema->count; i++) {
        const struct merged_column *column = schema->columns[i];
        char *topic = alloc_printf("typical_%s", column->name.data);

        if (is_sentence(row, column))
            kept_write_plain(verdict_say(verdict, arena_copy(&verdict->memory, text_of(topic)).data,
                                         column->agreed->title.data),
                             row, column);
        free(topic);
    }
}

void overview_say(const struct merger *merge, const struct source *straggler, bool lacks_ranks,
                  struct buffer *step, struct buffer *step_links, struct verdict *verdict)
{
    const struct merged_table *verdicts = merge_find(merge, VERDICT_TABLE);
    size_t alike = 0;
    const struct kept_row *typical =
        verdicts && sources.count > 1 ? find_typical(merge, verdicts, straggler, &alike) : NULL;

    say_step(step, step_links, merge, verdict);
    if (typical && limit_of(typical).size == 0) {
        repeat_verdict(verdict, typical);
    } else if (typical) {
        struct buffer *out = verdict_say(verdict, "typical", "Limit");

        say_first_finding(out, typical);
        links_add(verdict_links(verdict), TEXT("critical path"), place_of_path(typical->source));
        buffer_add_string(out, " That is on ");
        say_source(out, verdict_links(verdict), typical->source);
        buffer_printf(out, "; %s of the %s ranks %s this limit.", words_count((double)alike).text,
                      words_count((double)verdicts->kept_count).text, alike > 1 ? "have" : "has");
        if (lacks_ranks && text_is(limit_of(typical), "\"communication\""))
            buffer_add_string(out, " A missing rank that comes late would look the same, so add "
                                   "the other ranks before tuning the network.");
    }
}

/* Kept rows name their source by name and rank, which cannot tell such twins apart. */
static bool has_twin(size_t place)
{
    struct source *const *member = &sources.members[place];

    return (place > 0 && source_compare(member[-1], *member) == 0) ||
           (place + 1 < sources.count && source_compare(member[1], *member) == 0);
}

/* A grid would cut the sentences short. */
static void write_findings(const struct merged_table *verdicts, struct writer *writer)
{
    struct rows rows = {
        writer,
        {"profile_findings", "First finding of each", .layout = "card", .top = PROFILES_SHOWN}};

    for (const struct kept_row *row = verdicts->kept; row < verdicts->kept + verdicts->kept_count;
         row++) {
        PUT(&rows, cell_of_text(row->source->name), "source", "Source", .key = true);
        say_first_finding(&rows.text, row);
        PUT(&rows, cell_if_any(buffer_text(&rows.text)), "finding", "Finding");
        rows_next(&rows);
    }
    rows_finish(&rows);
}

void overview_write(const struct merger *merge, bool is_detail, struct writer *writer)
{
    const struct merged_table *verdicts = merge_find(merge, VERDICT_TABLE);
    const struct merged_column *limit = merged_schema_find(&verdicts->schema, "limit");
    struct rows rows = {writer,
                        {"profiles", "Side by side", .top = PROFILES_SHOWN, .detail = is_detail}};

    for (size_t i = 0; i < sources.count; i++) {
        const struct source *source = sources.members[i];
        const struct kept_row *row = has_twin(i) ? NULL : first_row(verdicts, source);
        struct sample step = {0};
        bool has_step = row && find_step(merge, source, &step);

        PUT(&rows, cell_of_text(source->name), "source", "Source", .key = true);
        PUT(&rows, cell_if(source->rank != UNKNOWN, cell_of_int(source->rank)), "rank", "Rank",
            .key = true);
        PUT(&rows, cell_if(source->dur_ns != UNKNOWN, cell_of_int(source->dur_ns)), "dur_ns",
            "Captured", "ns");
        PUT(&rows, cell_if(has_step, cell_of_int(step.value.whole)), "step_ns", "Step", "ns");
        if (row && limit)
            kept_write_plain(&rows.text, row, limit);
        PUT(&rows, cell_if_any(buffer_text(&rows.text)), "limit", "Limit");
        if (row)
            say_first_finding(&rows.text, row);
        PUT(&rows, cell_if_any(buffer_text(&rows.text)), "finding", "Finding", .detail = true);
        rows_next(&rows);
    }
    rows_finish(&rows);
    if (!is_detail)
        write_findings(verdicts, writer);
}
