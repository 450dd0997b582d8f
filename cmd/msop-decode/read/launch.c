#include "launch.h"

#include "base/alloc.h"
#include "base/error.h"
#include "csv_kinds.h"
#include "values.h"

struct launch *discovery_add(struct discovery *discovery, const char *source, const char *schema)
{
    struct launch launch = {source, schema, .device = -1, .number = -1};

    launch.partial = discovery->partial;
    launch.arena = &discovery->arena;
    ALLOC_GROW(discovery->launches, discovery->capacity, discovery->count + 1);
    discovery->launches[discovery->count] = launch;
    return &discovery->launches[discovery->count++];
}

const char *discovery_path(struct discovery *discovery, const char *folder, const char *name)
{
    return arena_printf(&discovery->arena, "%s%s%s", folder,
                        text_ends(text_of(folder), TEXT("/")) ? "" : "/", name);
}

void discovery_free(struct discovery *discovery)
{
    free(discovery->launches);
    arena_free(&discovery->arena);
}

struct replay *launch_add_replay(struct launch *launch, const char *block)
{
    struct replay **last = &launch->replays;

    while (*last)
        last = &(*last)->next;
    *last = arena_alloc(launch->arena, sizeof **last);
    **last = (struct replay){block, .arena = launch->arena};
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
    *artifact = (struct artifact){path,
                                  "",
                                  .partial = launch->partial,
                                  .device = status.st_dev,
                                  .inode = status.st_ino,
                                  .next = launch->artifacts};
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

    artifact->title = arena_copy(launch->arena, csv_title_of(path, core)).data;
    artifact->core = core;
    artifacts_add(&replay->csvs, artifact);
}

struct replay *launch_replay(const struct launch *launch, struct text block)
{
    struct replay *replay = launch->replays;

    while (replay && launch_is_collection(launch) && !text_is(block, replay->block))
        replay = replay->next;
    return replay;
}

struct choice {
    int64_t (*score)(struct replay *replay);
    struct intern scored; /* the files of each replay so far */
    struct replay *best;
    int64_t best_score;
};

static void consider(struct choice *choice, struct replay *replay)
{
    if (!replay)
        return;

    uintptr_t files[] = {(uintptr_t)replay->bin, (uintptr_t)replay->trace, replay->csvs.count,
                         replay->csvs.count ? (uintptr_t)replay->csvs.items[0] : 0};

    if (!is_first_time(&choice->scored, (struct text){(const char *)files, sizeof files}))
        return;

    int64_t score = choice->score(replay);

    if (replay->bin)
        frames_page_out(replay->bin->frames);
    if (score > choice->best_score) {
        choice->best = replay;
        choice->best_score = score;
    }
}

struct replay *launch_best(struct launch *launch, const char *blocks,
                           int64_t (*score)(struct replay *replay))
{
    struct choice choice = {score};

    for (size_t size; (size = strcspn(blocks, " ")) > 0; blocks += size + (blocks[size] == ' ')) {
        consider(&choice, launch_replay(launch, (struct text){blocks, size}));
        for (struct replay *other = launch->replays; *blocks == '*' && other; other = other->next)
            consider(&choice, other);
    }
    intern_free(&choice.scored);
    return choice.best;
}

struct frames *replay_frames(const struct replay *replay)
{
    struct artifact *bin = replay ? replay->bin : NULL;

    if (bin && !bin->frames) {
        struct input own, *input = bin->piped ? bin->piped : &own;

        if (!bin->piped)
            input_open(input, bin->path);
        bin->frames = frames_read(input, bin->partial);
        input_close(input);
    }
    return bin ? bin->frames : NULL;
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

void launch_free(struct launch *launch)
{
    for (struct artifact *artifact = launch->artifacts; artifact; artifact = artifact->next) {
        if (artifact->piped && !artifact->frames)
            input_close(artifact->piped);
        frames_free(artifact->frames);
        csv_free(&artifact->csv);
    }
    for (struct replay *replay = launch->replays; replay; replay = replay->next) {
        free(replay->csvs.items);
        free(replay->core_traces.items);
    }
    list_free(&launch->memory_info);
    list_free(&launch->warnings);
}
