#include "gate.h"

#include "base/error.h"
#include "text/words.h"

enum { MILLION = 1000000, PERCENT_TO_MILLIONTHS = 4 /* as a power of ten */ };

#define SEE_WHY "; leave out --fail-over to see the report"

void gate_parse(struct gate *gate)
{
    if (!gate->limit)
        return;

    struct text limit = text_of(gate->limit);

    if (!text_ends(limit, TEXT("%")) ||
        number_parse_scaled((struct text){limit.data, limit.size - 1}, PERCENT_TO_MILLIONTHS,
                            &gate->millionths) > NUMBER_ROUNDED ||
        gate->millionths < 0)
        options_die("--fail-over takes a percentage such as 10%% or 2.5%%, not '%s'", gate->limit);
}

static void refuse_unfit(const struct comparison *comparison, const struct totals *totals,
                         const struct likeness *likeness)
{
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct side *side = &comparison->sides.of[i];
        const char *name = input_name_of(side->path);

        if (side->incomplete)
            die("%s: is cut short, so it cannot be judged" SEE_WHY, name);
        if (totals->kernels.of[i].amount.ns == 0)
            die("%s: has no kernel time to judge%s" SEE_WHY, name,
                comparison->sides.phase == PHASE_ALL ? "" : " in that phase");
    }
    if (likeness->difference.size)
        die("cannot judge runs that are not alike: %.*s" SEE_WHY,
            TEXT_ARGS(buffer_text(&likeness->difference)));
}

void gate_judge(struct gate *gate, const struct comparison *comparison, const struct totals *totals,
                const struct likeness *likeness)
{
    const struct sides *sides = &comparison->sides;
    const struct tally *a = &totals->kernels.of[SIDE_A], *b = &totals->kernels.of[SIDE_B];
    int64_t a_steps = sides->by_step ? sides->of[SIDE_A].steps : 1;
    int64_t b_steps = sides->by_step ? sides->of[SIDE_B].steps : 1;

    if (!gate->limit)
        return;
    refuse_unfit(comparison, totals, likeness);

    /* No division, so that a gap of exactly the limit passes. */
    long double baseline = (long double)a->amount.ns * (long double)b_steps;
    long double excess = (long double)b->amount.ns * (long double)a_steps - baseline;

    gate->failed = excess * MILLION > baseline * (long double)gate->millionths;
    buffer_printf(&gate->outcome, "%s's kernels take %s%s, and the limit is %s longer",
                  comparison_label(comparison, SIDE_B),
                  words_change(a->ns_per_step, b->ns_per_step).text,
                  sides->by_step ? " per step" : "", gate->limit);
}
