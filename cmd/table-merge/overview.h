/* What each source concluded about itself: its typical step, its limit and its first finding. */
#ifndef OVERVIEW_H
#define OVERVIEW_H

#include "merge.h"
#include "table/verdict.h"

/*
 * Says the job's step, and adds what its typical rank concluded. `straggler` may be NULL.
 * `lacks_ranks` says that collectives may have waited for ranks that are not among the sources.
 */
void overview_say(const struct merger *merge, const struct source *straggler, bool lacks_ranks,
                  struct buffer *step, struct buffer *step_links, struct verdict *verdict);

/* Writes the table `profiles`, with a row for each source, and unless it is a detail its findings.
 */
void overview_write(const struct merger *merge, bool is_detail, struct writer *writer);

#endif
