/* What limits the operator, and what to try: the first two sentences of the verdict. */
#ifndef MSOP_DECODE_LIMIT_H
#define MSOP_DECODE_LIMIT_H

#include "../read/durations.h"
#include "../read/roofline.h"
#include "../tables/summary.h"

/* Returns the id of the table that bears the finding out. `links` are those of the finding. */
const char *say_limit(struct buffer *finding, struct buffer *links, struct buffer *advice,
                      const struct summary *summary, const struct durations *durations,
                      const struct roofline *roofline);

#endif
