/* The report on two msOpProf results. See trace-diff(1). */
#ifndef MSOP_REPORT_H
#define MSOP_REPORT_H

#include "gate.h"
#include "msop_match.h"

/* msop_caveats.c: warns of what weakens the comparison, and judges the gate or dies. */
void msop_warn(const struct match *match, struct comparison *comparison);
void msop_judge(const struct match *match, struct gate *gate, const struct comparison *comparison);

/* msop_verdict.c */
void msop_write_verdict(const struct match *match, const struct gate *gate,
                        struct comparison *comparison);

/* msop_tables.c: the tables that follow the verdict, and the views. */
void msop_write_tables(const struct match *match, struct comparison *comparison);

#endif
