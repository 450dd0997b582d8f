/* The CSV files that msOpProf writes, known by their names and their headings. */
#ifndef MSOP_DECODE_CSV_KINDS_H
#define MSOP_DECODE_CSV_KINDS_H

#include "decode/csv.h"

/*
 * A file's name without its ending, its stamp and the name of its `core`, which may be NULL:
 * core0.veccore1_instr_exe_20261118104353997.csv is "instr_exe". A known title gets the profiler's
 * letter case.
 */
struct text csv_title_of(const char *path, const char *core);

/* NULL unless the profiler writes a file with this title. */
const struct csv_kind *csv_kind_of(struct text title);

/* Gives the headings the profiler's spelling. False if none is that of a figure of this kind. */
bool csv_match_headings(struct csv *csv, const struct csv_kind *kind);

/* Dies on a row that is about no block or instruction, since a row of totals would count twice. */
void csv_check_rows(struct csv *csv, const char *path);

/* Whether it has a heading of any known file, for one that may have been renamed. */
bool csv_is_msopprofs(const struct csv *csv);

#endif
