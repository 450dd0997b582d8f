/* --fail-over: whether the candidate's kernels have slowed by more than is allowed. */
#ifndef GATE_H
#define GATE_H

#include "likeness.h"
#include "totals.h"

struct gate {
    const char *limit; /* as it was typed; NULL for no gate */
    int64_t millionths;
    bool failed;
    struct buffer outcome; /* a sentence, without its full stop */
};

/* Dies unless `limit` is a percentage. */
void gate_parse(struct gate *gate);

/* Dies if the runs cannot be judged, since that must not look like a pass. */
void gate_judge(struct gate *gate, const struct comparison *comparison, const struct totals *totals,
                const struct likeness *likeness);

#endif
