/*
 * Ranks source lines or instructions by their heat: samples, cycles, executions or stalls. Lines go
 * by their own heat. The profiler counts an inlined instruction in every line that leads to it, so
 * by its figures the kernel's entry would always come first.
 */
#ifndef MSOP_DECODE_RANKING_H
#define MSOP_DECODE_RANKING_H

#include "../read/code.h"
#include "cells.h"

enum heat { HEAT_SAMPLES, HEAT_CYCLES, HEAT_EXECUTED, HEAT_STALLS, HEAT_NONE };

/* The columns for the first three, as sums over the cores. */
extern const struct column heat_columns[];

/* The first of samples, cycles and executions that it has. */
enum heat listing_heat(const struct listing *listing);
double listing_total_heat(const struct listing *listing, enum heat heat);
double site_heat(const struct site *site, enum heat heat);

/* The share of the kernel's heat, or 0 if that is unknown. `total` is that of its instructions. */
double site_heat_share(const struct site *site, enum heat heat, double total);

struct hot_site {
    const struct site *site;
    double heat; /* with all that it inlines */
    double own;  /* without the user's lines that it inlines; NAN if nothing links them */
};

/* The sites with any heat, hottest first. */
struct ranking {
    struct hot_site *items; /* the caller frees them */
    size_t count;
    double total; /* of all instructions; 0 if the file lacks some of them */
};

/* `listing` is the code's lines or its instructions. */
struct ranking rank_sites(const struct code *code, const struct listing *listing, enum heat heat);

/* Ranks lines by their stalls for one reason. */
struct ranking rank_stalled_lines(const struct code *code, size_t reason);

/* The hottest line whose number is known, or NULL. */
const struct hot_site *hottest_line(const struct ranking *ranking);

/* Puts the columns that say where a site is: "add.cpp:20", and then its file and its line. */
void put_place(struct rows *rows, const struct site *site);

#endif
