#include "bug_reports.h"

#include "gap_table.h"
#include "text/display.h"
#include "text/words.h"

enum { LEAD_LIMIT = 3, LONGEST_NAME = 160 };

/* Where the candidate loses comes first, since that is what its user can ask to have mended. */
static size_t find_leads(size_t leads[LEAD_LIMIT], const struct breakdown *groups)
{
    size_t count = 0;

    for (enum status status = SLOWER; status <= FASTER; status++) {
        for (size_t i = 0; i < groups->count && count < LEAD_LIMIT; i++) {
            const struct gap_row *row = &groups->rows[i];

            if (row->status == status && row->role == ROLE_KERNEL &&
                !text_starts(row->key, TEXT("\"(")))
                leads[count++] = i;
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

void bug_reports_add_sentence(struct buffer *out, const struct groups *groups,
                              const struct comparison *comparison)
{
    size_t leads[LEAD_LIMIT], start = out->size;

    if (find_leads(leads, &groups->breakdown) == 0)
        return;

    const struct gap_row *row = &groups->breakdown.rows[leads[0]];
    double a = groups->calls[SIDE_A][leads[0]].tflops, b = groups->calls[SIDE_B][leads[0]].tflops;

    groups_add_name(out, groups, row);
    display_abridge(out, start + LONGEST_NAME);
    buffer_add_string(out, ": ");
    add_gap(out, row, comparison);
    /* The rates are of summed durations, which can contradict a gap of net time. */
    if (a > 0 && b > 0 && (b < a) == (row->gap > 0))
        buffer_printf(out, ", at %s TFLOP/s against %s", words_count(b).text, words_count(a).text);
    buffer_add_char(out, '.');
}

static void add_time(struct buffer *out, const struct groups *groups, size_t row, size_t side,
                     const struct comparison *comparison)
{
    const struct gap_side *tally = &groups->breakdown.rows[row].of[side];
    struct calls calls = groups->calls[side][row];
    double kernels = comparison_per_step(comparison, side, tally->amount.count);
    double call_count = comparison_per_step(comparison, side, calls.count);

    buffer_printf(out, "%s%s in ", words_time(tally->ns_per_step).text, per_step(comparison));
    if (calls.count)
        buffer_printf(out, "%s call%s", words_count(call_count).text, call_count == 1 ? "" : "s");
    if (calls.count != tally->amount.count)
        buffer_printf(out, "%s%s kernel%s", calls.count ? " with " : "", words_count(kernels).text,
                      kernels == 1 ? "" : "s");
    if (calls.tflops > 0)
        buffer_printf(out, ", %s TFLOP/s", words_count(calls.tflops).text);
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
enum { RUN, KERNEL, RUNTIME, COLUMNS_OF_SIDE };

static const struct column columns[] = {
    [GROUP] = {"group", "What", .key = true},
    [GAP] = {"gap", "Gap"},

    [FIRST_OF_SIDE] = {"a_run", "run"},
    {"a_kernel", "kernel"},
    {"a_runtime", "runtime"},
    {"b_run", "run"},
    {"b_kernel", "kernel"},
    {"b_runtime", "runtime"},
};

static void set_text(struct sheet *sheet, size_t column, struct buffer *text)
{
    table_text_if_any(&sheet->table, column, buffer_text(text));
    text->size = 0;
}

static void set_side(struct sheet *sheet, const struct groups *groups, size_t row, size_t side)
{
    const struct run *run = &sheet->comparison->runs[side];
    const struct entry *kernel = ranking_of(&groups->kernels[side], row).items;
    size_t first = FIRST_OF_SIDE + side * COLUMNS_OF_SIDE;
    struct buffer text = {0};

    add_time(&text, groups, row, side, sheet->comparison);
    if (kernel) {
        add_part(&text, "grid ", run_text(run, kernel->costliest, TRAIT_GRID));
        add_part(&text, "block ", run_text(run, kernel->costliest, TRAIT_BLOCK));
        add_types(&text, run_text(run, kernel->costliest, TRAIT_TYPES));
    }
    set_text(sheet, first + RUN, &text);
    if (kernel)
        buffer_add(&text, kernel->name);
    display_abridge(&text, sheet->comparison->all ? SIZE_MAX : LONGEST_NAME);
    set_text(sheet, first + KERNEL, &text);
    add_part(&text, "", text_of(run->side->runtime));
    add_part(&text, "driver ", text_of(run->side->driver));
    add_part(&text, "", text_of(run->side->gpu));
    set_text(sheet, first + RUNTIME, &text);
    buffer_free(&text);
}

void bug_reports_write(const struct groups *groups, struct comparison *comparison)
{
    size_t leads[LEAD_LIMIT], count = find_leads(leads, &groups->breakdown);
    struct buffer text = {0};
    struct sheet sheet;

    if (count == 0)
        return;
    sheet_init(&sheet, comparison,
               (struct table_spec){"leads", "Leads, as for a bug report", columns,
                                   COUNT_OF(columns), .layout = "card"});
    sheet_start(&sheet);
    for (size_t i = 0; i < count; i++) {
        groups_add_name(&text, groups, &groups->breakdown.rows[leads[i]]);
        set_text(&sheet, GROUP, &text);
        add_gap(&text, &groups->breakdown.rows[leads[i]], comparison);
        set_text(&sheet, GAP, &text);
        for (size_t side = 0; side < SIDE_COUNT; side++)
            set_side(&sheet, groups, leads[i], side);
        table_row(&sheet.table);
    }
    sheet_finish(&sheet);
    buffer_free(&text);
}
