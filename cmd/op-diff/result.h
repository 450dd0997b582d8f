/* One side: its kernels, each with the sums of what its launches measured. */
#ifndef RESULT_H
#define RESULT_H

#include "diff/sides.h"
#include "old_streams.h"
#include "topics.h"

/* How a kernel was run and measured. */
enum setting {
    SETTING_RAN_ON,
    SETTING_CHIP,
    SETTING_TYPE,
    SETTING_BLOCKS,
    SETTING_CLOCK,
    SETTING_SHARE_OF, /* the whole of which a pipe's share is part */
    SETTING_COUNT
};

extern const char *const setting_names[SETTING_COUNT];

/* A row of a topic. */
struct figure {
    uint32_t id;
    struct text keys[KEY_LIMIT];
    struct text basis; /* what a pipe's share or a path's bandwidth is relative to */
    struct text core;  /* the kind of a sub-core */
    double sums[QUANTITY_LIMIT];
    int64_t launches[QUANTITY_LIMIT]; /* that measured it */
    struct figure *next;
};

/* The mean over the launches; NAN if none measured it, or for NULL. */
double figure_mean(const struct figure *figure, size_t quantity);

struct kernel {
    uint32_t id;
    struct text name, stem; /* the simulator may not give them */
    int64_t launches;
    struct spread dur_ns;

    /* Those of its first launch; empty where unknown. `varies` tells if a later one had another. */
    struct text settings[SETTING_COUNT];
    bool varies[SETTING_COUNT];

    struct figure *first[TOPIC_COUNT], *last[TOPIC_COUNT];
};

static inline bool kernel_is_simulated(const struct kernel *kernel)
{
    return text_is(kernel->settings[SETTING_RAN_ON], "simulator");
}

/* An estimate of the topic's first quantity, or NAN. */
double estimate_of(const struct kernel *kernel, enum topic_id topic, const struct figure *figure);

struct result {
    struct side *side;
    struct kernel *kernels;
    struct intern names; /* an id is a place in `kernels` */
    size_t kernel_capacity;
    int64_t launches;

    struct figure **figures;
    struct intern figure_keys;
    size_t figure_capacity;

    /* The launch that is being read. */
    bool in_launch, is_simulated;
    int64_t dur_ns;
    struct buffer name;
    struct old_launch old;

    struct buffer key, scratch;
    struct arena arena;
};

/* For a side_handler, whose context is a result that is all zero but for its `side`. */
void result_take(void *context, const struct record *record);
void result_finish(struct result *result);

/* The row of `kernel` that has the keys of `figure`, which is one of `other`'s; or NULL. */
const struct figure *result_twin(const struct result *result, const struct kernel *kernel,
                                 enum topic_id topic, const struct result *other,
                                 const struct figure *figure);

#endif
