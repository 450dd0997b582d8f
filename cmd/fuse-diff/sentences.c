/* What was compared, and what came of it in a few lines. */
#include "coverage.h"
#include "phrases.h"
#include "report.h"
#include "sheet.h"

/* The fusions of one side in the typical group, and their kernels on each side. */
struct yield {
    int64_t sites, apart, fused;
};

static void add_compared(struct buffer *out, const struct comparison *comparison)
{
    for (int i = 0; i < SIDE_COUNT; i++) {
        const struct comparison_side *side = &comparison->of[i];
        int64_t length = (int64_t)side->typical->length;

        buffer_printf(out, "%s%s%lld kernel%s in %s %s of ", i ? " with " : "",
                      side->typical->cut ? "the first " : "", (long long)length,
                      number_plural(length), side->sequences->repeats > 1 ? "a typical" : "the",
                      phrase_unit(side));
        phrase_side(out, comparison, i);
    }
}

static struct yield yield_of(const struct comparison *comparison, int fuser)
{
    struct yield yield = {0};

    for (const struct mismatch *mismatch = comparison->mismatches;
         mismatch < comparison->mismatches + comparison->fusion_count; mismatch++) {
        if (block_apart(mismatch->block) != fuser) {
            yield.sites += mismatch->sites;
            yield.apart += mismatch->sites * (int64_t)mismatch->block->count[!fuser];
            yield.fused += mismatch->sites * (int64_t)mismatch->block->count[fuser];
        }
    }
    return yield;
}

static void add_fusions(struct buffer *out, const struct comparison *comparison)
{
    for (int fuser = 0; fuser < SIDE_COUNT; fuser++) {
        struct yield yield = yield_of(comparison, fuser);

        if (!yield.sites)
            continue;
        buffer_add_string(out, out->size ? "; " : "");
        phrase_side(out, comparison, fuser);
        buffer_printf(out, " appears to fuse %lld kernels into %lld, in %lld place%s",
                      (long long)yield.apart, (long long)yield.fused, (long long)yield.sites,
                      number_plural(yield.sites));
    }
    if (out->size)
        return;
    if (!coverage_is_whole(comparison))
        buffer_add_string(out,
                          "none found in the kernels that are covered; the others are not judged");
    else
        buffer_add_string(out, comparison->mismatch_count ? "none found"
                                                          : "none: every kernel has a partner");
}

static void add_largest(struct buffer *out, const struct comparison *comparison)
{
    if (comparison->fusion_count == 0)
        return;

    const struct block *block = comparison->mismatches->block;
    int apart = block_apart(block);

    buffer_printf(out, "%zu kernels to %zu (", block->count[apart], block->count[!apart]);
    phrase_kernels(out, block_slots(&comparison->alignment, block, !apart), block->count[!apart]);
    buffer_add_string(out, "), in ");
    phrase_recurrence(out, &comparison->of[apart], comparison->mismatches->on[apart].groups);
}

static int64_t launches_for(const struct comparison *comparison, int side, enum relation relation)
{
    int64_t launches = 0;

    for (size_t i = 0; i < comparison->mismatch_count; i++) {
        const struct block *block = comparison->mismatches[i].block;

        if (block->relation == relation && block_apart(block) == side)
            launches += mismatch_launches(&comparison->mismatches[i]);
    }
    return launches;
}

static void add_others(struct buffer *out, const struct comparison *comparison)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        int64_t extra = launches_for(comparison, side, EXTRA),
                split = launches_for(comparison, side, SPLIT);

        if (!extra && !split)
            continue;
        buffer_add_string(out, out->size ? "; " : "");
        phrase_side(out, comparison, side);
        if (extra)
            buffer_printf(out, " runs %lld extra kernel%s", (long long)extra, number_plural(extra));
        if (split)
            buffer_printf(out, "%s splits work over %lld more kernel%s", extra ? " and" : "",
                          (long long)split, number_plural(split));
    }
}

static void add_absence(struct buffer *out, const struct comparison *comparison)
{
    bool empty[] = {!comparison->of[SIDE_A].sequences->count,
                    !comparison->of[SIDE_B].sequences->count};
    enum phase phase = comparison->of[SIDE_A].recording->phase;

    if (empty[SIDE_A] && empty[SIDE_B])
        buffer_add_string(out, "nothing: neither side has kernels");
    else
        buffer_printf(out, "nothing: %s has no kernels",
                      comparison->of[empty[SIDE_B]].metadata->label);
    if (phase != PHASE_ALL)
        buffer_printf(out, " in %s steps", phase_names[phase]);
}

static void set_cost(struct table *table, size_t column, const struct comparison *comparison)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        int64_t ns = 0, net_ns = 0, steps = comparison->of[side].recording->steps;

        for (size_t i = 0; i < comparison->fusion_count; i++) {
            number_add(&ns, comparison->mismatches[i].on[side].ns);
            net_ns += comparison->mismatches[i].on[side].net_ns;
        }
        table_int(table, column + side, ns / steps);
        table_int(table, column + SIDE_COUNT + side, net_ns / steps);
    }
}

void report_verdict(const struct comparison *comparison, bool alike, struct writer *writer)
{
    bool net = comparison_shows_net(comparison);
    const struct column columns[] = {
        {"compared", "Compared"},
        {"covered", "Covered"},
        {"fusions", "Fusions"},
        {"largest", "Largest"},
        {"others", "Otherwise"},
        TWIN_COLUMNS("step_ns", "Their time per step on", "ns",
                     .help = "the time per step of the kernels in all fusions", .detail = net),
        TWIN_COLUMNS("step_net_ns", "Their net time per step on", "ns", .help = NET_HELP,
                     .detail = !net),
    };
    const struct table_spec spec = {"verdict", "Verdict", columns, COUNT_OF(columns),
                                    .layout = "card"};
    static void (*const lines[])(struct buffer *, const struct comparison *) = {
        add_compared, coverage_add_sentence, add_fusions, add_largest, add_others};
    bool aligned = comparison->of[SIDE_A].typical;
    struct sheet sheet;

    sheet_start(&sheet, &spec, writer);
    for (size_t i = 0; i < (aligned ? COUNT_OF(lines) : 1); i++) {
        (aligned ? lines[i] : add_absence)(&sheet.phrase, comparison);
        sheet_say(&sheet, i);
    }
    if (alike && comparison->fusion_count && coverage_has_all_groups(comparison))
        set_cost(&sheet.table, COUNT_OF(lines), comparison);
    table_row(&sheet.table);
    sheet_finish(&sheet);
}

void report_compared(const struct comparison *comparison, struct writer *writer)
{
    enum {
        SIDE,
        LABEL,
        KERNELS,
        KERNEL_NS,
        STEPS,
        UNIT,
        GROUPS,
        MATCHED,
        COVERAGE,
        TYPICAL_KERNELS,
        TYPICAL_NS,
        COVERED
    };
    static const struct column columns[] = {
        {"side", "Side", .key = true},
        {"label", "Label"},
        {"kernels", "Kernels"},
        {"kernel_ns", "Time", "ns", .detail = true},
        {"steps", "Steps", .help = "without step annotations, passes through the layers"},
        {"unit", "Group"},
        {"groups", "Groups"},
        {"matched", "Matched",
         .help = "groups in which at least half of the kernels found a partner"},
        {"coverage", "In groups", "share", .help = "the share of kernel time that lies in a group"},
        {"typical_kernels", "Typical kernels", .detail = true},
        {"typical_ns", "Typical time", "ns"},
        {"covered", "Covered", .help = "kernels that have a partner, or are part of a finding"},
    };
    static const struct table_spec spec = {"compared", "What was compared", columns,
                                           COUNT_OF(columns)};
    struct sheet sheet;
    struct table *table = sheet_start(&sheet, &spec, writer);

    for (int i = 0; i < SIDE_COUNT; i++) {
        const struct comparison_side *side = &comparison->of[i];
        struct amount all = side->recording->by[UNIT_STEP].total;

        table_text(table, SIDE, side_letter((size_t)i));
        table_text(table, LABEL, text_of(side->metadata->label));
        table_int(table, KERNELS, all.count);
        table_int(table, KERNEL_NS, all.ns);
        table_int(table, STEPS, side->recording->steps);
        table_text(table, UNIT, text_of(phrase_unit(side)));
        table_int(table, GROUPS, side->sequences->repeats);
        table_int(table, MATCHED, side->matched);
        table_quotient(table, COVERAGE, (double)side->recording->by[side->unit].total.ns,
                       (double)all.ns);
        if (side->typical) {
            table_int(table, TYPICAL_KERNELS, (int64_t)side->typical->length);
            table_int(table, TYPICAL_NS, sequence_mean_ns(side->typical));
            table_int(table, COVERED, side->covered);
        }
        table_row(table);
    }
    sheet_finish(&sheet);
}
