/* The groups that are most worth a bug report, with what the report needs. */
#include "analysis.h"
#include "layouts.h"
#include "table/links.h"
#include "text/display.h"
#include "text/shorten.h"
#include "text/words.h"

enum { REPORT_LIMIT = 3, LONGEST_NAME = 160 };

/* Slower groups come first, since those are what a user would report. */
static size_t choose_groups(size_t chosen[REPORT_LIMIT], const struct groups *groups)
{
    size_t count = 0;

    for (enum status status = SLOWER; status <= FASTER; status++) {
        for (size_t i = 0; i < groups->breakdown.count && count < REPORT_LIMIT; i++) {
            const struct gap_row *row = &groups->breakdown.rows[i];

            if (row->status == status && groups_is_specific(groups, row))
                chosen[count++] = i;
        }
    }
    return count;
}

static const char *per_step(const struct comparison *comparison)
{
    return comparison_shows_steps(comparison) ? " per step" : "";
}

static void add_gap(struct buffer *out, const struct gap_row *row,
                    const struct comparison *comparison)
{
    buffer_printf(out, "%s takes %s (%s%s)", comparison_label(comparison, SIDE_B),
                  words_change(row->of[SIDE_A].ns_per_step, row->of[SIDE_B].ns_per_step).text,
                  words_gap(row->gap).text, per_step(comparison));
}

struct rate {
    double value;
    const char *unit;
};

/* Arithmetic says little of an operator that mostly moves data. */
static struct rate rate_of(const struct calls *calls)
{
    return calls->uses_matrix_units ? (struct rate){calls->tflops, "TFLOP/s"}
                                    : (struct rate){calls->gb_per_s, "GB/s"};
}

static void add_rates(struct buffer *out, const struct calls *a, const struct calls *b, double gap)
{
    struct rate of_a = rate_of(a), of_b = rate_of(b);

    /* The rates count the time that streams share in full, so they can contradict a gap of net
     * time. */
    if (of_a.value == 0 || of_b.value == 0 || a->uses_matrix_units != b->uses_matrix_units ||
        (of_b.value < of_a.value) != (gap > 0))
        return;
    buffer_printf(out, ", at %s %s against %s", words_count(of_b.value).text, of_b.unit,
                  words_count(of_a.value).text);
    if (a->peak_share > 0 && a->peak_share <= 1 && b->peak_share > 0 && b->peak_share <= 1)
        buffer_printf(out, ", or %s of its peak against %s", words_share(b->peak_share).text,
                      words_share(a->peak_share).text);
}

void bug_reports_add_sentence(struct buffer *out, struct buffer *links, const struct groups *groups,
                              const struct comparison *comparison)
{
    size_t chosen[REPORT_LIMIT], start = out->size;

    if (choose_groups(chosen, groups) == 0)
        return;

    const struct gap_row *row = &groups->breakdown.rows[chosen[0]];
    struct buffer name = {0};

    groups_add_name(&name, groups, row);
    buffer_add(out, buffer_text(&name));
    display_abridge(out, start + LONGEST_NAME);
    links_add(links, text_after(buffer_text(out), start),
              (struct place){"group", buffer_text(&name), .table = "leads"});
    buffer_free(&name);
    buffer_add_string(out, ": ");
    add_gap(out, row, comparison);
    add_rates(out, &groups->calls[SIDE_A][chosen[0]], &groups->calls[SIDE_B][chosen[0]], row->gap);
    if (layouts_differ(groups, chosen[0], comparison))
        buffer_add_string(out, "; the strides differ");
    buffer_add_char(out, '.');
}

static void add_time(struct buffer *out, const struct groups *groups, size_t row, size_t side,
                     const struct comparison *comparison)
{
    const struct gap_side *own = &groups->breakdown.rows[row].of[side];
    struct calls calls = groups->calls[side][row];
    struct rate rate = rate_of(&calls);
    double kernels = comparison_per_step(comparison, side, own->amount.count);
    double call_count = comparison_per_step(comparison, side, calls.count);

    buffer_printf(out, "%s%s in ", words_time(own->ns_per_step).text, per_step(comparison));
    if (calls.count)
        buffer_printf(out, "%s call%s", words_count(call_count).text, call_count == 1 ? "" : "s");
    if (calls.count != own->amount.count)
        buffer_printf(out, "%s%s kernel%s", calls.count ? " with " : "", words_count(kernels).text,
                      kernels == 1 ? "" : "s");
    if (rate.value > 0)
        buffer_printf(out, ", %s %s", words_count(rate.value).text, rate.unit);
}

static void add_share(struct buffer *out, const struct calls *calls, const struct peaks *peaks)
{
    if (calls->peak_share == 0)
        return;
    buffer_printf(out, "%s of the %s of %s", words_share(calls->peak_share).text,
                  calls->is_memory_bound ? "bandwidth" : "arithmetic", peaks->name);
    if (calls->peak_share > 1)
        buffer_add_string(out, "; a cache, or a wrong formula or peak, explains the excess");
}

static void add_part(struct buffer *out, const char *prefix, struct text value)
{
    if (value.size)
        buffer_printf(out, "%s%s%.*s", out->size ? ", " : "", prefix, TEXT_ARGS(value));
}

/* Those of the tensors, each once. */
static void add_types(struct buffer *out, struct text types)
{
    struct intern seen = {0};

    intern_add(&seen, 0, TEXT("Scalar"));
    intern_add(&seen, 0, TEXT("ScalarList"));
    while (types.size) {
        const char *comma = text_find(types, TEXT(","));
        struct text type = comma ? text_between(types.data, comma) : types;
        size_t known = seen.count;

        types = text_after(types, type.size + (comma != NULL));
        if (intern_add(&seen, 0, type) == known)
            add_part(out, "", type);
    }
    intern_free(&seen);
}

enum { GROUP, GAP, FIRST_OF_SIDE };
enum { RUN, PEAK, STRIDES, KERNEL, RUNTIME, COLUMNS_OF_SIDE };

static const struct column columns[] = {
    [GROUP] = {"group", "What", .key = true},
    [GAP] = {"gap", "Gap"},

    [FIRST_OF_SIDE] = {"a_run", "run"},
    {"a_peak", "peak"},
    {"a_strides", "strides"},
    {"a_kernel", "kernel"},
    {"a_runtime", "runtime"},
    {"b_run", "run"},
    {"b_peak", "peak"},
    {"b_strides", "strides"},
    {"b_kernel", "kernel"},
    {"b_runtime", "runtime"},
};

static const struct table_spec spec = {"leads",          "Leads, as for a bug report",
                                       columns,          COUNT_OF(columns),
                                       .layout = "card", .optional = true};

static void set_side(struct table *table, const struct groups *groups, size_t row, size_t side,
                     const struct comparison *comparison)
{
    const struct run *run = &comparison->runs[side];
    const struct entry *kernel = ranking_of(&groups->kernels, row, side).items;
    size_t first = FIRST_OF_SIDE + side * COLUMNS_OF_SIDE;
    struct buffer text = {0};

    add_time(&text, groups, row, side, comparison);
    if (kernel) {
        add_part(&text, "grid ", run_text(run, kernel->costliest, TRAIT_GRID));
        add_part(&text, "block ", run_text(run, kernel->costliest, TRAIT_BLOCK));
        add_types(&text, run_text(run, kernel->costliest, TRAIT_TYPES));
    }
    table_say(table, first + RUN, &text);
    add_share(&text, &groups->calls[side][row], run->costs.peaks);
    table_say(table, first + PEAK, &text);
    layouts_add(&text, groups, row, side, comparison);
    table_say(table, first + STRIDES, &text);
    if (kernel)
        shorten_for_sentence(&text, kernel->name, comparison->all ? SIZE_MAX : LONGEST_NAME);
    table_say(table, first + KERNEL, &text);
    add_part(&text, "", text_of(run->side->runtime));
    add_part(&text, "driver ", text_of(run->side->driver));
    add_part(&text, "", text_of(run->side->gpu));
    table_say(table, first + RUNTIME, &text);
    buffer_free(&text);
}

void bug_reports_write(const struct groups *groups, struct comparison *comparison)
{
    size_t chosen[REPORT_LIMIT], count = choose_groups(chosen, groups);
    struct buffer text = {0};
    struct table table;

    twins_open(&table, &spec, &comparison->sides, &comparison->writer);
    for (size_t i = 0; i < count; i++) {
        groups_add_name(&text, groups, &groups->breakdown.rows[chosen[i]]);
        table_say(&table, GROUP, &text);
        add_gap(&text, &groups->breakdown.rows[chosen[i]], comparison);
        if (layouts_differ(groups, chosen[i], comparison))
            buffer_add_string(&text, "; the strides differ");
        table_say(&table, GAP, &text);
        for (size_t side = 0; side < SIDE_COUNT; side++)
            set_side(&table, groups, chosen[i], side, comparison);
        table_row(&table);
    }
    table_finish(&table);
    buffer_free(&text);
}
