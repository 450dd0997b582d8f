/*
 * Ranks source lines by their own heat. The profiler counts an inlined instruction in every line
 * that leads to it, so by its figures the kernel's entry would always come first.
 */
#ifndef MSOP_DECODE_HOT_LINES_H
#define MSOP_DECODE_HOT_LINES_H

#include "runs.h"

struct hot_line {
    const struct site *line;
    double heat; /* with all that it inlines */
    double own;  /* without the user's lines that it inlines; NAN if nothing links them */
};

struct hot_lines {
    struct hot_line *items; /* the caller frees them */
    size_t count;
    double total; /* of all instructions; 0 if the file lacks some of them */
};

/* The lines with any heat, hottest first. */
struct hot_lines hot_lines_rank(const struct code *code, enum heat heat);

/* The same for the stalls of one reason. */
struct hot_lines hot_lines_rank_stalls(const struct code *code, size_t reason);

#endif
