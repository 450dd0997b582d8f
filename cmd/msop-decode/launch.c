#include "launch.h"

#include "base/alloc.h"
#include "base/error.h"
#include "csv_kinds.h"

static const char *keep(struct launch *launch, struct text text)
{
    return arena_copy(launch->arena, text).data;
}

struct replay *launch_add_replay(struct launch *launch, const char *block)
{
    struct replay **last = &launch->replays;

    while (*last)
        last = &(*last)->next;
    *last = arena_alloc(launch->arena, sizeof **last);
    (*last)->block = keep(launch, text_of(block));
    return *last;
}

struct artifact *launch_add_artifact(struct launch *launch, const char *path)
{
    struct artifact *artifact = launch->artifacts;
    struct stat status;

    if (stat(path, &status) != 0) /* Standard input; or reading it will say what is wrong. */
        status = (struct stat){0};
    while (artifact && (artifact->device != status.st_dev || artifact->inode != status.st_ino))
        artifact = artifact->next;
    if (artifact)
        return artifact;
    artifact = arena_alloc(launch->arena, sizeof *artifact);
    *artifact = (struct artifact){keep(launch, text_of(path)), "", .device = status.st_dev,
                                  .inode = status.st_ino, .next = launch->artifacts};
    return launch->artifacts = artifact;
}

void artifacts_add(struct artifacts *list, struct artifact *artifact)
{
    ALLOC_GROW(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = artifact;
}

void launch_add_csv(struct launch *launch, struct replay *replay, const char *path,
                    const char *core)
{
    struct artifact *artifact = launch_add_artifact(launch, path);

    artifact->title = keep(launch, csv_title_of(path, core));
    artifact->core = core ? keep(launch, text_of(core)) : NULL;
    artifacts_add(&replay->csvs, artifact);
}

void launch_warn(struct launch *launch, char *text)
{
    list_add(&launch->warnings, keep(launch, text_of(text)));
    free(text);
}

static struct replay *replay_named(const struct launch *launch, struct text block)
{
    struct replay *replay = launch->replays;

    while (replay && launch_is_collection(launch) && !text_is(block, replay->block))
        replay = replay->next;
    return replay;
}

struct replay *launch_replay(const struct launch *launch, const char *block)
{
    return replay_named(launch, text_of(block));
}

static bool have_same_files(const struct replay *a, const struct replay *b)
{
    return a->bin == b->bin && a->trace == b->trace && a->csvs.count == b->csvs.count &&
           (a->csvs.count == 0 || a->csvs.items[0] == b->csvs.items[0]);
}

struct contest {
    struct replay **tried;
    size_t count, capacity;
};

static void enter(struct contest *contest, struct replay *replay)
{
    for (size_t i = 0; replay && i < contest->count; i++)
        if (have_same_files(contest->tried[i], replay))
            return;
    if (replay) {
        ALLOC_GROW(contest->tried, contest->capacity, contest->count + 1);
        contest->tried[contest->count++] = replay;
    }
}

struct replay *launch_best(struct launch *launch, const char *blocks,
                           int64_t (*score)(struct launch *launch, struct replay *replay))
{
    struct contest contest = {0};
    struct replay *best = NULL;
    int64_t best_score = 0;

    for (size_t size; (size = strcspn(blocks, " ")) > 0; blocks += size + (blocks[size] == ' ')) {
        enter(&contest, replay_named(launch, (struct text){blocks, size}));
        for (struct replay *other = launch->replays; *blocks == '*' && other; other = other->next)
            enter(&contest, other);
    }
    for (size_t i = 0; i < contest.count; i++) {
        int64_t its_score = score(launch, contest.tried[i]);

        if (contest.tried[i]->bin)
            frames_rest(contest.tried[i]->bin->frames);
        if (its_score > best_score) {
            best = contest.tried[i];
            best_score = its_score;
        }
    }
    free(contest.tried);
    return best;
}

struct frames *replay_frames(struct launch *launch, const struct replay *replay)
{
    struct artifact *bin = replay ? replay->bin : NULL;
    struct input own, *input = launch->piped ? launch->piped : &own;

    if (!bin)
        return NULL;
    if (!bin->frames) {
        if (!launch->piped)
            input_open(input, bin->path);
        bin->frames = frames_read(input, launch->partial);
        input_close(input);
        launch->piped = NULL;
    }
    return bin->frames;
}

const struct csv *artifact_csv(struct artifact *artifact)
{
    if (artifact->is_read)
        return &artifact->csv;

    const struct csv_kind *kind = csv_kind_of(text_of(artifact->title));

    /* The simulator does not quote a source path, whatever commas it holds. */
    csv_read(&artifact->csv, artifact->path, "code");
    artifact->is_read = true;
    if (kind && artifact->csv.column_count) {
        artifact->lacks_known_columns = !csv_match_headings(&artifact->csv, kind);
        csv_check_rows(&artifact->csv, artifact->path);
    }
    return &artifact->csv;
}

const struct csv *replay_csv(const struct replay *replay, const char *title)
{
    for (size_t i = 0; replay && i < replay->csvs.count; i++)
        if (strcmp(replay->csvs.items[i]->title, title) == 0)
            return artifact_csv(replay->csvs.items[i]);
    return NULL;
}

void launch_refuse_foreign(struct launch *launch)
{
    const struct replay *replay = launch->replays;

    if (launch_is_collection(launch) || replay->bin || replay->trace || replay->core_traces.count ||
        !replay->csvs.count)
        return;
    for (size_t i = 0; i < replay->csvs.count; i++)
        if (csv_is_msopprofs(artifact_csv(replay->csvs.items[i])))
            return;
    die("%s: has no column of figures that msOpProf writes; restore its header or, for any other "
        "profiler, name the trace or export itself",
        replay->csvs.items[0]->path);
}

void launch_forget_trees(struct launch *launch)
{
    for (struct artifact *artifact = launch->artifacts; artifact; artifact = artifact->next)
        frames_forget_trees(artifact->frames);
}

void launch_write_notes(const struct launch *launch, struct writer *writer)
{
    for (size_t i = 0; i < launch->warnings.count; i++)
        writer_warning(writer, "odd_files", "%s", launch->warnings.items[i]);
    for (const struct artifact *artifact = launch->artifacts; artifact; artifact = artifact->next) {
        if (artifact->frames)
            frames_write_notes(artifact->frames, writer);
        /* Without source data the simulator leaves code_exe empty, so that is no loss. */
        if (artifact->lacks_known_columns)
            writer_warning(writer, "unknown_columns",
                           "%s is used only as raw data, since it has no known column of figures; "
                           "restore the header that msOpProf wrote",
                           artifact->path);
        else if (artifact->is_read && strcmp(artifact->title, "code_exe") != 0 &&
                 !artifact->csv.row_count)
            writer_warning(writer, "empty_file", "%s has no rows", artifact->path);
    }
}

void launch_free(struct launch *launch)
{
    for (struct artifact *artifact = launch->artifacts; artifact; artifact = artifact->next) {
        frames_free(artifact->frames);
        csv_free(&artifact->csv);
    }
    for (struct replay *replay = launch->replays; replay; replay = replay->next) {
        free(replay->csvs.items);
        free(replay->core_traces.items);
    }
    if (launch->piped)
        input_close(launch->piped);
    list_free(&launch->memory_info);
    list_free(&launch->warnings);
}
