/* The tables and views of a source, held back so that the verdict can go first. */
#ifndef RESULTS_H
#define RESULTS_H

#include "stream/writer.h"

/* The lines are kept in a sorter. With `in_place` this one goes after all that came before it. */
void results_hold(struct sorter *results, const struct record *record, bool in_place);

/*
 * The tables that support a verdict come first. With `brief` they, and `ranges`, are given hints
 * that keep them short.
 */
void results_release(struct sorter *results, bool brief, struct writer *writer);

#endif
