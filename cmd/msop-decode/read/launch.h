/*
 * One launch of one kernel, which becomes one source of the stream.
 *
 * msOpProf measures by replaying the kernel, and two replays need not agree. So a view takes all
 * its figures from one. A raw folder has a single replay; a collection has one for each of its
 * blocks.
 */
#ifndef MSOP_DECODE_LAUNCH_H
#define MSOP_DECODE_LAUNCH_H

#include <sys/stat.h>

#include "cli/list.h"
#include "decode/csv.h"
#include "frames.h"

/* A file that is read when first needed, and once, however many blocks name it. */
struct artifact {
    const char *path;
    const char *title; /* a CSV's metric, without stamp or core: "Memory", "instr_exe"; else "" */
    const char *core;  /* the simulated core that it is about, or NULL */
    struct frames *frames;
    struct csv csv;
    struct input *piped; /* a lone file that is open already */
    bool partial, is_read, lacks_known_columns;
    dev_t device;
    ino_t inode;
    struct artifact *next; /* in its launch */
};

struct artifacts {
    struct artifact **items;
    size_t count, capacity;
};

struct replay {
    const char *block;                    /* its id in a collection, such as "raw_data"; else "" */
    const char *status, *reason, *metric; /* as the manifest gives them, or NULL */
    const char *absent;                   /* a file that it declares and that is not there */
    struct artifact *bin, *trace;         /* either may be NULL */
    struct artifacts csvs, core_traces;   /* cores are in numeric order */
    struct arena *arena;                  /* for the texts that are read from it */
    struct replay *next;
    int64_t code_score; /* kept by code_replays.c, since finding it takes a parse */
};

struct launch {
    const char *source;
    const char *schema; /* a manifest's; or "folder", "simulator" or "file" */
    const char *kernel; /* these three are from its folder's path: NULL or -1 where it has none */
    int64_t device, number;
    struct replay *replays;
    struct list memory_info; /* paths */
    struct list warnings;    /* the collector's, and those about the folder */
    struct artifact *artifacts;
    bool partial;
    struct arena *arena;
};

/* The launches of one operand. Set `partial`, and leave the rest zero. It must not move. */
struct discovery {
    bool partial;
    struct launch *launches;
    size_t count, capacity;
    struct arena arena;
    struct intern folders; /* that have been walked */
    struct input input;    /* a lone file */
};

/* The pointer lasts until the next call. */
struct launch *discovery_add(struct discovery *discovery, const char *source, const char *schema);

/* FOLDER/NAME, in the discovery's arena. */
const char *discovery_path(struct discovery *discovery, const char *folder, const char *name);

/* The launches must have been freed. */
void discovery_free(struct discovery *discovery);

/* These borrow their strings. A file that was added before is shared. */
struct replay *launch_add_replay(struct launch *launch, const char *block);
struct artifact *launch_add_artifact(struct launch *launch, const char *path);
void launch_add_csv(struct launch *launch, struct replay *replay, const char *path,
                    const char *core);
void artifacts_add(struct artifacts *list, struct artifact *artifact);

static inline bool launch_is_collection(const struct launch *launch)
{
    return text_starts(text_of(launch->schema), TEXT("msopprof-collection/"));
}

/* The replay of a collection's block, or NULL. Any other launch gives its only replay. */
struct replay *launch_replay(const struct launch *launch, struct text block);

/* The order of preference where several replays have the same figures. */
#define DETAILS_BLOCKS "raw_data roofline memory_detail details *"

/*
 * The replay with the highest score above 0, or NULL. `blocks` lists those to try, with spaces
 * between, and the earlier wins a tie; a last "*" stands for all others. Replays with the same
 * files are scored once.
 */
struct replay *launch_best(struct launch *launch, const char *blocks,
                           int64_t (*score)(struct replay *replay));

/* These read on demand, and give NULL for what is absent, as for a NULL replay. */
struct frames *replay_frames(const struct replay *replay);
const struct csv *artifact_csv(struct artifact *artifact);
const struct csv *replay_csv(const struct replay *replay, const char *title);

static inline const struct json *replay_json(const struct replay *replay, enum frame_type type)
{
    return frames_json(replay_frames(replay), type);
}

/* Dies if it has nothing but CSV files, and none of them has a column that the profiler writes. */
void launch_refuse_foreign(struct launch *launch);

/* Frees the parsed frames of every file. It is called between sections. */
void launch_forget_trees(struct launch *launch);

void launch_free(struct launch *launch);

#endif
