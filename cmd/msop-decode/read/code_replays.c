#include "code_replays.h"

#include "code_readers.h"

static bool has_rows(struct replay *replay, enum frame_type type)
{
    const char *key = type == FRAME_LINES ? "Files" : "Instructions";
    const char *title = type == FRAME_LINES ? "code_exe" : "instr_exe";
    const struct json *rows = json_member(replay_json(replay, type), key);

    if (json_is(rows, JSON_ARRAY) && rows->count)
        return true;
    for (size_t i = 0; i < replay->csvs.count; i++)
        if (strcmp(replay->csvs.items[i]->title, title) == 0 &&
            artifact_csv(replay->csvs.items[i])->row_count)
            return true;
    return false;
}

/* A frame without rows still counts, for it may hold something to warn of. */
static int64_t score_code(struct replay *replay)
{
    const struct frames *frames = replay_frames(replay);

    if (!replay->code_score)
        replay->code_score =
            2 * has_rows(replay, FRAME_LINES) + 2 * has_rows(replay, FRAME_INSTRUCTIONS) +
            (frames && (frames->of[FRAME_LINES].present || frames->of[FRAME_INSTRUCTIONS].present));
    return replay->code_score;
}

static int64_t score_sampling(struct replay *replay)
{
    return score_code(replay) || replay_json(replay, FRAME_STALLS);
}

/* The replay may be NULL. */
static void read_code(struct code *code, struct replay *replay, struct intern *reasons)
{
    *code = (struct code){replay, .reasons = reasons};
    if (replay && replay->bin)
        code_read_frames(code, replay_frames(replay));
    if (replay)
        code_read_csvs(code);
    code_sort(code);
}

static bool has_samples(const struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        if (site_samples(listing->sites[i]))
            return true;
    return false;
}

static void total_stalls(struct code_replays *replays)
{
    const struct listing *instructions = &replays->sampled->instructions;
    const struct json *stored = replay_json(replays->sampled->replay, FRAME_STALLS);

    replays->stalls = replays->stored = (struct samples){0};
    for (size_t i = 0; i < instructions->count; i++)
        if (site_stalls(instructions->sites[i]))
            samples_add(&replays->stalls, site_stalls(instructions->sites[i]));
    replays->stored_skipped = samples_read_counts(&replays->stored, &replays->reasons,
                                                  json_member(stored, "top_stall_reason_table"));
    replays->stalls_are_stored = replays->stalls.stalls == 0;
    if (replays->stalls_are_stored)
        replays->stalls = replays->stored;
}

void code_replays_read(struct code_replays *replays, struct launch *launch)
{
    struct replay *listed = launch_best(launch, "source warp_stall timeline_detail", score_code);
    struct replay *sampled = launch_best(launch, "warp_stall", score_sampling);

    *replays = (struct code_replays){.sampled = &replays->listed};
    read_code(&replays->listed, listed, &replays->reasons);
    if (sampled && (!listed || sampled->bin != listed->bin)) {
        read_code(&replays->other, sampled, &replays->reasons);
        replays->sampled = &replays->other;
        if (listed)
            replays->fusion = fuse(&replays->listed, &replays->other);
    }
    total_stalls(replays);
    if (replays->stalls.stalls == 0 && has_samples(&replays->listed.instructions)) {
        replays->sampled = &replays->listed;
        total_stalls(replays);
    }
}

void code_replays_free(struct code_replays *replays)
{
    code_free(&replays->listed);
    code_free(&replays->other);
    intern_free(&replays->reasons);
}
