/* All that is kept of one side's events. */
#ifndef RUN_H
#define RUN_H

#include "buckets.h"
#include "costs.h"
#include "gpu_time.h"
#include "ranges/text_nest.h"
#include "ranges/threads.h"
#include "step_path.h"
#include "workers.h"

/* Layers and the fields of --by have their own buckets, or they would multiply the kernels'. */
enum bucketing { BY_KERNEL, BY_LAYER, BY_FIELDS, BUCKETING_COUNT };

struct run_thread {
    struct nest calls;      /* of operators, for work that has no op_call */
    struct text_nest stack; /* a frame's `thread` is the id of its path, once that is known */
};

struct run {
    struct side *side;
    const struct sides *sides;
    struct buckets buckets[BUCKETING_COUNT];
    struct gpu_time busy;
    struct steps steps;
    struct step_path critical;
    struct set_aside aside;
    struct workers workers;
    struct costs costs;
    struct amount kernels; /* those that count, collectives included */
    bool has_field[BY_LIMIT];
    bool overflowed; /* some traits became STRING_OTHERS */

    struct overlaps overlaps; /* Work waits here until the side has been read. */
    enum phase phase;
    const struct list *by;
    enum field by_fields[BY_LIMIT];
    struct intern strings;                         /* each in the scope of its JSON type */
    struct model_memo known[TRAIT_BY], known_tf32; /* the ids of traits; whether a name shows it */
    struct threads threads;
    struct run_thread *open;
    size_t open_capacity;
    struct numbered_call *numbered_calls; /* the latest, by op_call modulo their number */
    bool has_frames;
    struct buffer scratch;
};

void run_init(struct run *run, struct sides *sides, size_t side, const struct diff_options *options,
              const struct list *by);

/* A side_handler's `take`. */
void run_take(void *context, const struct record *record);

/*
 * Once both sides are read, call run_time_steps(). Then call steps_choose(), and then
 * run_finish(), which leaves what is set aside out of the sums of the run and of its side.
 */
void run_time_steps(struct run *run);
void run_finish(struct run *run);

static inline bool run_counts(const struct run *run, const struct bucket *bucket)
{
    return run->side->counts[bucket->traits.of[TRAIT_SCOPE]] && bucket->amount.count;
}

/* Whether most of its replayed kernels' time lacks this trait from a capture. */
bool run_lacks_capture(const struct run *run, enum trait trait);

/* Empty if absent. TRAIT_OP gives the range where the side has no operators. */
struct text run_text(const struct run *run, const struct bucket *bucket, enum trait trait);

/* Appends the same as JSON, or nothing if it is absent. */
void run_add_json(struct buffer *out, const struct run *run, const struct bucket *bucket,
                  enum trait trait);

#endif
