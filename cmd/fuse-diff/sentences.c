/* The sentences of the verdict. */
#include "phrases.h"
#include "table/verdict.h"
#include "tables.h"
#include "text/words.h"

/* Some mismatches in the typical group, and their kernels on each side. */
struct mismatch_count {
    int64_t sites, more, fewer;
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

static int64_t all_kernels(const struct comparison_side *side)
{
    return side->recording->by[UNIT_STEP].total.count + side->recording->left_out;
}

/* Whether every kernel of both sides has a partner, or is part of a mismatch. */
static bool covers_all_kernels(const struct comparison *comparison)
{
    for (const struct comparison_side *side = comparison->of; side < comparison->of + SIDE_COUNT;
         side++)
        if (side->covered != all_kernels(side) || side->recording->whole_graphs)
            return false;
    return true;
}

/* Whether the mismatches were looked for in the whole of every group. */
static bool covers_all_groups(const struct comparison *comparison)
{
    for (const struct comparison_side *side = comparison->of; side < comparison->of + SIDE_COUNT;
         side++)
        if (side->typical->cut || side->examined < side->sequences->repeats)
            return false;
    return true;
}

static void add_reason(struct buffer *out, int64_t kernels, const char *where)
{
    if (kernels)
        buffer_printf(out, "; %s %s %s", words_count((double)kernels).text,
                      kernels == 1 ? "is" : "are", where);
}

static void add_side_coverage(struct buffer *out, const struct comparison *comparison, int index)
{
    const struct comparison_side *side = &comparison->of[index];
    bool is_cut = comparison->of[SIDE_A].typical->cut || comparison->of[SIDE_B].typical->cut;
    int64_t grouped = side->recording->by[side->unit].total.count;

    phrase_side(out, comparison, index);
    buffer_printf(out, ": %s of %s kernel%s", words_count((double)side->covered).text,
                  words_count((double)all_kernels(side)).text, number_plural(all_kernels(side)));
    add_reason(out, grouped - side->covered,
               is_cut ? "beyond the part that was aligned" : "in groups unlike the typical one");
    add_reason(out, side->recording->by[UNIT_STEP].total.count - grouped,
               "outside the layers (see --whole-step)");
    add_reason(out, side->recording->left_out,
               side->recording->has_steps ? "in no step" : "without a launch");
    if (side->recording->whole_graphs)
        buffer_add_string(out, "; the kernels inside its graphs were not recorded");
}

static void add_coverage(struct buffer *out, const struct comparison *comparison)
{
    if (covers_all_kernels(comparison))
        return;
    add_side_coverage(out, comparison, SIDE_A);
    buffer_add_string(out, ". ");
    add_side_coverage(out, comparison, SIDE_B);
}

/* Those in which this side has more kernels. FUSION includes MERGED. */
static struct mismatch_count count_mismatches(const struct comparison *comparison, int side,
                                              enum relation relation)
{
    struct mismatch_count count = {0};

    for (size_t i = 0; i < comparison->mismatch_count; i++) {
        const struct block *block = comparison->mismatches[i].block;
        int64_t sites = comparison->mismatches[i].sites;

        if ((i < comparison->fusion_count ? FUSION : block->relation) == relation &&
            block_apart(block) == side) {
            count.sites += sites;
            count.more += sites * (int64_t)block->count[side];
            count.fewer += sites * (int64_t)block->count[!side];
        }
    }
    return count;
}

static void add_fusions(struct buffer *out, const struct comparison *comparison)
{
    for (int fuser = 0; fuser < SIDE_COUNT; fuser++) {
        struct mismatch_count count = count_mismatches(comparison, !fuser, FUSION);

        if (!count.sites)
            continue;
        buffer_add_string(out, out->size ? "; " : "");
        phrase_side(out, comparison, fuser);
        buffer_printf(out, " appears to fuse %lld kernels into %lld, in %lld place%s",
                      (long long)count.more, (long long)count.fewer, (long long)count.sites,
                      number_plural(count.sites));
    }
    if (out->size)
        return;
    if (!covers_all_kernels(comparison))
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
    phrase_kernels(out, block->slots[!apart], block->count[!apart]);
    buffer_add_string(out, "), in ");
    phrase_recurrence(out, &comparison->of[apart], comparison->mismatches->on[apart].groups);
}

static void add_others(struct buffer *out, const struct comparison *comparison)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        struct mismatch_count parts = count_mismatches(comparison, side, SPLIT);
        int64_t extra = count_mismatches(comparison, side, EXTRA).more;
        int64_t split = parts.more - parts.fewer;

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

/* The time per step of one side's kernels in all fusions. */
static struct cell cost_of(const struct comparison *comparison, size_t side, bool net)
{
    int64_t ns = 0;

    for (size_t i = 0; i < comparison->fusion_count; i++)
        number_add(&ns, net ? comparison->mismatches[i].on[side].net_ns
                            : comparison->mismatches[i].on[side].ns);
    return cell_of_int(ns / comparison->of[side].recording->steps);
}

void sentences_write(const struct comparison *comparison, bool alike, struct writer *writer)
{
    static const char help[] = "the time per step of the kernels in all fusions";
    bool net = comparison_shows_net(comparison), aligned = comparison->of[SIDE_A].typical;
    bool has_cost = alike && comparison->fusion_count && covers_all_groups(comparison);
    const struct column costs[] = {
        {"a_step_ns", "Their time per step on a", "ns", .help = help, .detail = net},
        {"b_step_ns", "Their time per step on b", "ns", .help = help, .detail = net},
        {"a_step_net_ns", "Their net time per step on a", "ns", .help = NET_HELP, .detail = !net},
        {"b_step_net_ns", "Their net time per step on b", "ns", .help = NET_HELP, .detail = !net},
    };
    struct verdict verdict = {0};
    struct buffer *compared = verdict_say(&verdict, "compared", "Compared");
    struct buffer *covered = verdict_say(&verdict, "covered", "Covered");
    struct buffer *fusions = verdict_say(&verdict, "fusions", "Fusions");

    if (aligned) {
        add_compared(compared, comparison);
        add_coverage(covered, comparison);
        add_fusions(fusions, comparison);
    } else {
        add_absence(compared, comparison);
    }
    add_largest(verdict_say(&verdict, "largest", "Largest"), comparison);
    add_others(verdict_say(&verdict, "others", "Otherwise"), comparison);
    for (size_t i = 0; i < COUNT_OF(costs); i++)
        verdict_set(&verdict, costs[i],
                    has_cost ? cost_of(comparison, i % SIDE_COUNT, i >= SIDE_COUNT)
                             : (struct cell){0});
    verdict_write(&verdict, writer);
}
