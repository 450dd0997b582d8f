/* How hard each sub-core worked: the figures of frames 6 and 7, or the same from CSV files. */
#ifndef MSOP_DECODE_COMPUTE_LOADS_H
#define MSOP_DECODE_COMPUTE_LOADS_H

#include "hardware_names.h"
#include "launch.h"

/* The whole of which a share is part. */
enum basis { OF_BLOCK, OF_TASK, OF_SIMULATION, OF_CYCLES, BASES };

extern const char *const basis_names[BASES], *const basis_phrases[BASES];

enum load_group { LOAD_PIPE, LOAD_BREAKDOWN, LOAD_WAIT, LOAD_CONFLICT, LOAD_COUNTER, LOAD_GROUPS };

/* One figure. All but counters are shares of time, from 0 to 1. */
struct load {
    int64_t block;
    struct text subcore, name; /* they last for the call */
    enum load_group group;
    enum basis basis;      /* a share's */
    const char *unit;      /* a counter's, or NULL */
    double value;          /* NAN if it was not measured */
    double cycles;         /* behind a share, or NAN */
    const char *busy_pipe; /* the unit or pipe whose busy time this counter is, or NULL */
};

struct load_visitor {
    void (*visit)(void *context, const struct load *load);
    void *context;
};

/* Frame 6 or 7, of any generation. Returns the number of rows that made no sense. */
int64_t loads_of_frame(struct frames *frames, enum frame_type type, struct load_visitor visitor);

/*
 * The CSV files with these titles, up to a NULL. A column that several have is taken from the
 * first. Returns the number of cells that made no sense.
 */
int64_t loads_of_csvs(const struct replay *replay, const char *const *titles,
                      struct load_visitor visitor);

/* The replay with the most figures in CSV files, or else in frames. */
struct load_source {
    const struct replay *replay;
    bool uses_csvs;
};

struct load_source loads_choose(struct launch *launch);
int64_t loads_visit(struct load_source source, struct load_visitor visitor);

#endif
