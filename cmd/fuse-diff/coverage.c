#include "coverage.h"

#include "phrases.h"
#include "text/words.h"

static int64_t kernels_in(const struct comparison_side *side, enum unit unit)
{
    return side->recording->by[unit].total.count;
}

static int64_t all_kernels(const struct comparison_side *side)
{
    return kernels_in(side, UNIT_STEP) + side->recording->left_out;
}

static bool is_whole(const struct comparison_side *side)
{
    return side->covered == all_kernels(side) && !side->recording->whole_graphs;
}

bool coverage_is_whole(const struct comparison *comparison)
{
    return is_whole(&comparison->of[SIDE_A]) && is_whole(&comparison->of[SIDE_B]);
}

bool coverage_has_all_groups(const struct comparison *comparison)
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

static void add_side(struct buffer *out, const struct comparison *comparison, int index)
{
    const struct comparison_side *side = &comparison->of[index];
    bool is_cut = comparison->of[SIDE_A].typical->cut || comparison->of[SIDE_B].typical->cut;
    int64_t grouped = kernels_in(side, side->unit);

    phrase_side(out, comparison, index);
    buffer_printf(out, ": %s of %s kernel%s", words_count((double)side->covered).text,
                  words_count((double)all_kernels(side)).text, number_plural(all_kernels(side)));
    add_reason(out, grouped - side->covered,
               is_cut ? "beyond the part that was aligned" : "in groups unlike the typical one");
    add_reason(out, kernels_in(side, UNIT_STEP) - grouped, "outside the layers (see --whole-step)");
    add_reason(out, side->recording->left_out,
               side->recording->has_steps ? "in no step" : "without a launch");
    if (side->recording->whole_graphs)
        buffer_add_string(out, "; the kernels inside its graphs were not recorded");
}

void coverage_add_sentence(struct buffer *out, const struct comparison *comparison)
{
    if (coverage_is_whole(comparison))
        return;
    add_side(out, comparison, SIDE_A);
    buffer_add_string(out, ". ");
    add_side(out, comparison, SIDE_B);
}
