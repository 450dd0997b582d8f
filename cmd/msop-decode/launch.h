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
    bool is_read, lacks_known_columns;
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
    struct replay *next;
    int64_t code_score; /* for runs.c, as finding it takes a parse; 0 until then */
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
    struct input *piped; /* a lone file that is open already */

    /* For reading its files. */
    bool partial;
    struct arena *arena;
};

/* For those that find launches. The strings are copied, and a file that was added before is shared.
 */
struct replay *launch_add_replay(struct launch *launch, const char *block);
struct artifact *launch_add_artifact(struct launch *launch, const char *path);
/* Keeps a warning for launch_write_notes(), and frees `text`. */
void launch_warn(struct launch *launch, char *text);

void launch_add_csv(struct launch *launch, struct replay *replay, const char *path,
                    const char *core);
void artifacts_add(struct artifacts *list, struct artifact *artifact);

static inline bool launch_is_collection(const struct launch *launch)
{
    return text_starts(text_of(launch->schema), TEXT("msopprof-collection/"));
}

/* A collection's block, or NULL. Anywhere else it is the one replay, whatever is asked for. */
struct replay *launch_replay(const struct launch *launch, const char *block);

/*
 * The replay with the highest score above 0, or NULL. `blocks` lists those to try, with spaces
 * between, and the earlier wins a tie; a last "*" stands for all others. Replays with the same
 * files are scored once.
 */
struct replay *launch_best(struct launch *launch, const char *blocks,
                           int64_t (*score)(struct launch *launch, struct replay *replay));

/* These read on demand, and give NULL for what is absent, as for a NULL replay. */
struct frames *replay_frames(struct launch *launch, const struct replay *replay);
const struct csv *artifact_csv(struct artifact *artifact);
const struct csv *replay_csv(const struct replay *replay, const char *title);

static inline const struct json *replay_json(struct launch *launch, const struct replay *replay,
                                             enum frame_type type)
{
    return frames_json(replay_frames(launch, replay), type);
}

/* Dies if it has nothing but CSV files, and none of them has a column that the profiler writes. */
void launch_refuse_foreign(struct launch *launch);

/* Frees the parsed frames of every file. It is called between sections. */
void launch_forget_trees(struct launch *launch);

/* About the files that have been read. */
void launch_write_notes(const struct launch *launch, struct writer *writer);

void launch_free(struct launch *launch);

#endif
