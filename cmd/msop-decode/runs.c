#include "runs.h"

#include "base/alloc.h"

static bool has_rows(struct launch *launch, struct replay *replay, enum frame_type type)
{
    const char *key = type == FRAME_LINES ? "Files" : "Instructions";
    const char *title = type == FRAME_LINES ? "code_exe" : "instr_exe";
    const struct json *rows = json_member(replay_json(launch, replay, type), key);

    if (json_is(rows, JSON_ARRAY) && rows->count)
        return true;
    for (size_t i = 0; i < replay->csvs.count; i++)
        if (strcmp(replay->csvs.items[i]->title, title) == 0 &&
            artifact_csv(replay->csvs.items[i])->row_count)
            return true;
    return false;
}

/* A frame without rows still counts, for it may hold something to warn of. */
static int64_t score_code(struct launch *launch, struct replay *replay)
{
    const struct frames *frames = replay_frames(launch, replay);

    if (!replay->code_score)
        replay->code_score =
            2 * has_rows(launch, replay, FRAME_LINES) +
            2 * has_rows(launch, replay, FRAME_INSTRUCTIONS) +
            (frames && (frames->of[FRAME_LINES].present || frames->of[FRAME_INSTRUCTIONS].present));
    return replay->code_score;
}

static int64_t score_sampling(struct launch *launch, struct replay *replay)
{
    return score_code(launch, replay) || replay_json(launch, replay, FRAME_STALLS);
}

static void total_stalls(struct runs *runs, struct launch *launch)
{
    const struct listing *instructions = &runs->sampled->instructions;
    const struct json *stored = replay_json(launch, runs->sampled->replay, FRAME_STALLS);

    runs->stalls = runs->stored = (struct samples){0};
    for (size_t i = 0; i < instructions->count; i++)
        if (site_stalls(instructions->sites[i]))
            samples_add(&runs->stalls, site_stalls(instructions->sites[i]));
    runs->stored_oddities = samples_read_counts(&runs->stored, &runs->reasons,
                                                json_member(stored, "top_stall_reason_table"));
    runs->stalls_are_stored = runs->stalls.stalls == 0;
    if (runs->stalls_are_stored)
        runs->stalls = runs->stored;
}

void runs_read(struct runs *runs, struct launch *launch)
{
    struct replay *listed = launch_best(launch, "source warp_stall timeline_detail", score_code);
    struct replay *sampled = launch_best(launch, "warp_stall", score_sampling);

    *runs = (struct runs){.sampled = &runs->listed};
    code_read(&runs->listed, launch, listed, &runs->reasons);
    if (sampled && (!listed || sampled->bin != listed->bin)) {
        code_read(&runs->other, launch, sampled, &runs->reasons);
        runs->sampled = &runs->other;
        if (listed)
            runs->fusion = fuse(&runs->listed, &runs->other);
    }
    total_stalls(runs, launch);
    if (runs->stalls.stalls == 0 && listing_heat(&runs->listed.instructions) == HEAT_SAMPLES) {
        runs->sampled = &runs->listed;
        total_stalls(runs, launch);
    }
}

void runs_free(struct runs *runs)
{
    code_free(&runs->listed);
    code_free(&runs->other);
    reasons_free(&runs->reasons);
}

double site_heat(const struct site *site, enum heat heat)
{
    switch (heat) {
    case HEAT_SAMPLES:
        return (double)samples_total(site->all ? site->all : site->stalled);
    case HEAT_CYCLES:
        return site->cycles;
    case HEAT_EXECUTED:
        return site->executed;
    case HEAT_STALLS:
        return (double)samples_stalls(site_stalls(site));
    default:
        return 0;
    }
}

double listing_total_heat(const struct listing *listing, enum heat heat)
{
    double total = 0;

    for (size_t i = 0; i < listing->count; i++)
        total += site_heat(listing->sites[i], heat);
    return total;
}

enum heat listing_heat(const struct listing *listing)
{
    for (enum heat heat = HEAT_SAMPLES; heat <= HEAT_EXECUTED; heat++)
        if (listing_total_heat(listing, heat) > 0)
            return heat;
    return HEAT_NONE;
}

double site_heat_share(const struct site *site, enum heat heat, double total)
{
    const struct samples *cell = heat == HEAT_STALLS ? site->stalled : site->all;
    double own = site_heat(site, heat);

    if ((heat == HEAT_SAMPLES || heat == HEAT_STALLS) && cell && cell->share > 0)
        return measure_rounded(cell->share, 7);
    return own > 0 && own <= total ? measure_rounded(own / total, 7) : 0;
}

static int by_heat(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;

    if (a->heat != b->heat)
        return a->heat < b->heat ? 1 : -1;
    return COMPARE(a->site->index, b->site->index);
}

struct ranking listing_rank(const struct listing *listing, enum heat heat)
{
    struct ranking ranking = {alloc_zeroed(listing->count + 1, sizeof *ranking.items)};

    for (size_t i = 0; i < listing->count; i++) {
        struct ranked item = {listing->sites[i], site_heat(listing->sites[i], heat)};

        if (item.heat > 0)
            ranking.items[ranking.count++] = item;
    }
    qsort(ranking.items, ranking.count, sizeof *ranking.items, by_heat);
    return ranking;
}
