#include "match.h"

#include <math.h>

#include "base/alloc.h"

enum pairing { BY_NAME, BY_STEM, BY_NOTHING };

static struct text key_of(const struct kernel *kernel, enum pairing pairing)
{
    if (pairing == BY_STEM)
        return kernel->stem.size ? kernel->stem : old_stem(kernel->name);
    return pairing == BY_NAME ? kernel->name : TEXT("");
}

static size_t side_of(const struct pair *lone)
{
    return lone->of[SIDE_A] ? SIDE_A : SIDE_B;
}

/* Joins two lone kernels where they, and no others, have the same key. */
static void join_by(struct match *match, enum pairing pairing)
{
    struct candidates {
        size_t count[SIDE_COUNT], place[SIDE_COUNT];
    } *by_key = alloc_zeroed(match->count, sizeof *by_key);
    struct intern keys = {0};
    size_t kept = 0;

    for (size_t i = 0; i < match->count; i++) {
        const struct pair *pair = &match->pairs[i];
        size_t side = side_of(pair);

        if (!pair_is_shared(pair)) {
            uint32_t key = intern_add(&keys, 0, key_of(pair->of[side], pairing));

            by_key[key].count[side]++;
            by_key[key].place[side] = i;
        }
    }
    for (const struct candidates *each = by_key; each < by_key + keys.count; each++) {
        if (each->count[SIDE_A] == 1 && each->count[SIDE_B] == 1) {
            match->pairs[each->place[SIDE_A]].of[SIDE_B] =
                match->pairs[each->place[SIDE_B]].of[SIDE_B];
            match->pairs[each->place[SIDE_B]].of[SIDE_B] = NULL;
            match->shared++;
        }
    }
    for (size_t i = 0; i < match->count; i++)
        if (match->pairs[i].of[SIDE_A] || match->pairs[i].of[SIDE_B])
            match->pairs[kept++] = match->pairs[i];
    match->count = kept;
    intern_free(&keys);
    free(by_key);
}

static void find_pairs(struct match *match)
{
    size_t a_count = match->results[SIDE_A].names.count;
    size_t b_count = match->results[SIDE_B].names.count;

    match->pairs = alloc_zeroed(a_count + b_count, sizeof *match->pairs);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < match->results[side].names.count; i++)
            match->pairs[match->count++].of[side] = &match->results[side].kernels[i];
    join_by(match, BY_NAME);
    join_by(match, BY_STEM);
    if (a_count == 1 && b_count == 1 && !match->shared) {
        match->pairs[0].is_guess =
            match->pairs[0].of[SIDE_A]->name.size && match->pairs[1].of[SIDE_B]->name.size;
        join_by(match, BY_NOTHING);
    }
}

bool pair_is_timed(const struct pair *pair)
{
    return (!pair->of[SIDE_A] || pair->of[SIDE_A]->dur_ns.count) &&
           (!pair->of[SIDE_B] || pair->of[SIDE_B]->dur_ns.count);
}

bool pair_differs(const struct pair *pair, enum setting setting)
{
    if (!pair_is_shared(pair))
        return false;

    struct text a = pair->of[SIDE_A]->settings[setting], b = pair->of[SIDE_B]->settings[setting];

    return a.size && b.size && !text_equal(a, b);
}

/* A mean is rounded to the nanosecond, so that the gaps add up to the whole gap. */
static void add_duration(struct match *match, struct pair *pair, size_t side)
{
    const struct kernel *kernel = pair->of[side];
    struct spread dur_ns = kernel->dur_ns;
    int64_t mean_ns =
        dur_ns.count ? dur_ns.sum / dur_ns.count + (2 * (dur_ns.sum % dur_ns.count) >= dur_ns.count)
                     : 0;

    pair->row.of[side] = (struct gap_side){{kernel->launches, dur_ns.sum}, (double)mean_ns, dur_ns};
    if (kernel->name.size)
        pair->row.key = kernel->name;
    number_add(&match->dur_ns[side], mean_ns);
    match->is_timed[side] &= dur_ns.count > 0;
    match->is_simulated[side] |= kernel_is_simulated(kernel);
}

static void judge_durations(struct match *match)
{
    match->is_timed[SIDE_A] = match->is_timed[SIDE_B] = true;
    for (uint32_t i = 0; i < match->count; i++) {
        match->pairs[i].row = (struct gap_row){TEXT("(unnamed)"), i};
        for (size_t side = 0; side < SIDE_COUNT; side++)
            if (match->pairs[i].of[side])
                add_duration(match, &match->pairs[i], side);
    }
    for (struct pair *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        gap_judge(&pair->row, (double)number_max(match->dur_ns[SIDE_A], match->dur_ns[SIDE_B]));
        if (!pair_is_timed(pair)) {
            pair->row.gap = 0;
            pair->row.matters = false;
        }
    }
    qsort(match->pairs, match->count, sizeof *match->pairs, gaps_compare);
}

/* Both sides are estimated or neither, so that the error of an estimate is not taken for a gap. */
static bool estimate_first(struct change *change, const struct pair *pair, enum topic_id topic,
                           const struct figure *a, const struct figure *b)
{
    if (!a || !b || !isnan(change->of[SIDE_A][0] + change->of[SIDE_B][0]))
        return false;

    double before = estimate_of(pair->of[SIDE_A], topic, a);
    double after = estimate_of(pair->of[SIDE_B], topic, b);

    if (isnan(before + after))
        return false;
    change->of[SIDE_A][0] = before;
    change->of[SIDE_B][0] = after;
    return true;
}

/*
 * Requests differ in size from path to path, so paths are ranked by bytes. Those are worked out
 * from a rounded bandwidth, and on one chip cannot have changed unless the requests have. Without
 * bytes, the relative change in requests is at most 1, and so ranks below any change in bytes.
 */
static double weigh_path(const struct change *path, const struct pair *pair)
{
    double requests = fabs(path->gap[PATH_REQUESTS]);

    if (requests == 0 && !pair_differs(pair, SETTING_CHIP))
        return 0;
    if (!isnan(path->gap[PATH_BYTES]))
        return fabs(path->gap[PATH_BYTES]);
    return requests /
           fmax(1, fmax(path->of[SIDE_A][PATH_REQUESTS], path->of[SIDE_B][PATH_REQUESTS]));
}

static void add_change(struct match *match, struct pair *pair, enum topic_id topic,
                       const struct figure *a, const struct figure *b)
{
    size_t place = pair->change_counts[topic]++;
    struct change *change = &pair->changes[topic][place];
    bool same_basis = a && b && text_equal(a->basis, b->basis);

    *change = (struct change){(a ? a : b)->keys, .place = place};
    for (size_t i = 0; i < QUANTITY_LIMIT; i++) {
        change->of[SIDE_A][i] = figure_mean(a, i);
        change->of[SIDE_B][i] = figure_mean(b, i);
    }
    match->has_estimates |= estimate_first(change, pair, topic, a, b);
    match->has_rows[topic] = true;
    match->lacks_first[topic] |= isnan(change->of[SIDE_A][0]) && isnan(change->of[SIDE_B][0]);
    for (size_t i = 0; i < QUANTITY_LIMIT; i++) {
        double before = change->of[SIDE_A][i], after = change->of[SIDE_B][i];
        bool compares = topic != TOPIC_PIPES ||
                        (i == PIPE_SHARE ? same_basis : !pair_differs(pair, SETTING_RAN_ON));

        change->gap[i] = compares ? after - before : NAN;
        change->ratio[i] = compares && before > 0 ? after / before : NAN;
    }
    change->weight = topic == TOPIC_PATHS ? weigh_path(change, pair) : fabs(change->gap[0]);
    if (isnan(change->weight))
        change->weight = -1;
}

static int compare_changes(const void *first, const void *second)
{
    const struct change *a = first, *b = second;

    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a->place, b->place);
}

static void find_changes(struct match *match, struct pair *pair, enum topic_id topic)
{
    const struct result *a = &match->results[SIDE_A], *b = &match->results[SIDE_B];
    size_t most = 0;

    for (size_t side = 0; side < SIDE_COUNT; side++)
        for (const struct figure *row = pair->of[side]->first[topic]; row; row = row->next)
            most++;
    if (!most)
        return;
    pair->changes[topic] = arena_alloc(&match->arena, most * sizeof(struct change));
    for (const struct figure *row = pair->of[SIDE_A]->first[topic]; row; row = row->next)
        add_change(match, pair, topic, row, result_twin(b, pair->of[SIDE_B], topic, a, row));
    for (const struct figure *row = pair->of[SIDE_B]->first[topic]; row; row = row->next)
        if (!result_twin(a, pair->of[SIDE_A], topic, b, row))
            add_change(match, pair, topic, NULL, row);
    qsort(pair->changes[topic], pair->change_counts[topic], sizeof(struct change), compare_changes);
}

void match_make(struct match *match)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        result_finish(&match->results[side]);
    find_pairs(match);
    judge_durations(match);
    for (struct pair *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        if (!pair_is_shared(pair))
            continue;
        match->launch_counts_differ |= pair->of[SIDE_A]->launches != pair->of[SIDE_B]->launches;
        for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
            match->differs[setting] |= pair_differs(pair, setting);
        for (enum topic_id topic = 0; topic < TOPIC_COUNT; topic++)
            find_changes(match, pair, topic);
    }
}
