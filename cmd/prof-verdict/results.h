/* The tables and views of a source, held back so that the verdict can go first. */
#ifndef RESULTS_H
#define RESULTS_H

#include "stream/writer.h"

/*
 * The lines are kept in a sorter. Without `is_evidence`, as where the source brought a verdict of
 * its own, the record keeps its place.
 */
void results_hold(struct sorter *results, const struct record *record, bool is_evidence);

/*
 * The tables that support a verdict come first. With `brief` they, and `ranges`, are given hints
 * that keep them short, or out of sight if they are empty or no evidence.
 */
void results_release(struct sorter *results, bool brief, struct writer *writer);

#endif
