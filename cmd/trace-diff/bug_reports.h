/* The table `leads`: the groups that are most worth a bug report, with what the report needs. */
#ifndef BUG_REPORTS_H
#define BUG_REPORTS_H

#include "groups.h"

/* Appends a sentence on the first of those groups, if there is any. */
void bug_reports_add_sentence(struct buffer *out, const struct groups *groups,
                              const struct comparison *comparison);

void bug_reports_write(const struct groups *groups, struct comparison *comparison);

#endif
