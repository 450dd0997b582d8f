/* What was compared, and what came of it in a few lines. */
#include "coverage.h"
#include "phrases.h"
#include "report.h"
#include "sheet.h"

/* The fusions of one side in the typical group, and their kernels on each side. */
struct yield {
    int64_t sites, apart, fused;
};

static void add_compared(struct buffer *out, const struct study *study)
{
    for (int i = 0; i < SIDE_COUNT; i++) {
        const struct study_side *side = &study->of[i];
        int64_t length = (int64_t)side->typical->length;

        buffer_printf(out, "%s%s%lld kernel%s in %s %s of ", i ? " with " : "",
                      side->typical->cut ? "the first " : "", (long long)length,
                      number_plural(length), side->sequences->repeats > 1 ? "a typical" : "the",
                      phrase_unit(side));
        phrase_side(out, study, i);
    }
}

static struct yield yield_of(const struct study *study, int fuser)
{
    struct yield yield = {0};

    for (const struct finding *finding = study->findings;
         finding < study->findings + study->fusion_count; finding++) {
        if (block_apart(finding->block) != fuser) {
            yield.sites += finding->sites;
            yield.apart += finding->sites * (int64_t)finding->block->count[!fuser];
            yield.fused += finding->sites * (int64_t)finding->block->count[fuser];
        }
    }
    return yield;
}

static void add_fusions(struct buffer *out, const struct study *study)
{
    for (int fuser = 0; fuser < SIDE_COUNT; fuser++) {
        struct yield yield = yield_of(study, fuser);

        if (!yield.sites)
            continue;
        buffer_add_string(out, out->size ? "; " : "");
        phrase_side(out, study, fuser);
        buffer_printf(out, " appears to fuse %lld kernels into %lld, in %lld place%s",
                      (long long)yield.apart, (long long)yield.fused, (long long)yield.sites,
                      number_plural(yield.sites));
    }
    if (out->size)
        return;
    if (!coverage_is_whole(study))
        buffer_add_string(out,
                          "none found in the kernels that are covered; the others are not judged");
    else
        buffer_add_string(out,
                          study->finding_count ? "none found" : "none: every kernel has a partner");
}

static void add_largest(struct buffer *out, const struct study *study)
{
    if (study->fusion_count == 0)
        return;

    const struct block *block = study->findings->block;
    int apart = block_apart(block);

    buffer_printf(out, "%zu kernels to %zu (", block->count[apart], block->count[!apart]);
    phrase_kernels(out, block_slots(&study->alignment, block, !apart), block->count[!apart]);
    buffer_add_string(out, "), in ");
    phrase_recurrence(out, &study->of[apart], study->findings->on[apart].groups);
}

static int64_t launches_for(const struct study *study, int side, enum relation relation)
{
    int64_t launches = 0;

    for (size_t i = 0; i < study->finding_count; i++) {
        const struct block *block = study->findings[i].block;

        if (block->relation == relation && block_apart(block) == side)
            launches += finding_launches(&study->findings[i]);
    }
    return launches;
}

static void add_others(struct buffer *out, const struct study *study)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        int64_t extra = launches_for(study, side, EXTRA), split = launches_for(study, side, SPLIT);

        if (!extra && !split)
            continue;
        buffer_add_string(out, out->size ? "; " : "");
        phrase_side(out, study, side);
        if (extra)
            buffer_printf(out, " runs %lld extra kernel%s", (long long)extra, number_plural(extra));
        if (split)
            buffer_printf(out, "%s splits work over %lld more kernel%s", extra ? " and" : "",
                          (long long)split, number_plural(split));
    }
}

static void add_absence(struct buffer *out, const struct study *study)
{
    bool empty[] = {!study->of[SIDE_A].sequences->count, !study->of[SIDE_B].sequences->count};
    enum phase phase = study->of[SIDE_A].recording->phase;

    if (empty[SIDE_A] && empty[SIDE_B])
        buffer_add_string(out, "nothing: neither side has kernels");
    else
        buffer_printf(out, "nothing: %s has no kernels", study->of[empty[SIDE_B]].facts->label);
    if (phase != PHASE_ALL)
        buffer_printf(out, " in %s steps", phase_names[phase]);
}

static void set_cost(struct table *table, size_t column, const struct study *study)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        int64_t ns = 0, net_ns = 0, steps = study->of[side].recording->steps;

        for (size_t i = 0; i < study->fusion_count; i++) {
            number_add(&ns, study->findings[i].on[side].ns);
            net_ns += study->findings[i].on[side].net_ns;
        }
        table_int(table, column + side, ns / steps);
        table_int(table, column + SIDE_COUNT + side, net_ns / steps);
    }
}

void report_verdict(const struct study *study, bool alike, struct writer *writer)
{
    bool net = study_shows_net(study);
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
    static void (*const lines[])(struct buffer *, const struct study *) = {
        add_compared, coverage_add_sentence, add_fusions, add_largest, add_others};
    bool aligned = study->of[SIDE_A].typical;
    struct sheet sheet;

    sheet_start(&sheet, &spec, writer);
    for (size_t i = 0; i < (aligned ? COUNT_OF(lines) : 1); i++) {
        (aligned ? lines[i] : add_absence)(&sheet.phrase, study);
        sheet_say(&sheet, i);
    }
    if (alike && study->fusion_count && coverage_has_all_groups(study))
        set_cost(&sheet.table, COUNT_OF(lines), study);
    table_row(&sheet.table);
    sheet_finish(&sheet);
}

void report_compared(const struct study *study, struct writer *writer)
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
        const struct study_side *side = &study->of[i];
        struct amount all = side->recording->by[UNIT_STEP].total;

        table_text(table, SIDE, side_letter((size_t)i));
        table_text(table, LABEL, text_of(side->facts->label));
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
