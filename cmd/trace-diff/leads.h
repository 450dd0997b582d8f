/* The few groups that are most worth a bug report, with what such a report needs. */
#ifndef LEADS_H
#define LEADS_H

#include "groups.h"

/* Appends a sentence on the foremost one, if there is any. */
void leads_add_sentence(struct buffer *out, const struct groups *groups,
                        const struct comparison *comparison);

void leads_write(const struct groups *groups, struct comparison *comparison);

#endif
