/* --fail-over: whether the candidate has slowed by more than is allowed. */
#ifndef GATE_H
#define GATE_H

#include "likeness.h"
#include "totals.h"

enum metric { METRIC_UNSET = -1, METRIC_KERNEL, METRIC_WALL };

struct gate {
    const char *limit; /* as it was typed; NULL for no gate */
    int metric;        /* as it was chosen */
    int64_t floor_ns;

    int64_t millionths;
    enum metric decider;
    struct growth growth; /* by that metric */
    bool failed;
    struct buffer outcome; /* a sentence, without its full stop */
};

#define GATE_OPTIONS(gate)                                                                         \
    OPTION_STRING(0, "fail-over", &(gate).limit, "PERCENT",                                        \
                  "exit 1 if the time per step grew by more"),                                     \
        OPTION_CHOICE(0, "metric", &(gate).metric, "kernel|wall",                                  \
                      "the time that --fail-over judges (both)"),                                  \
        OPTION_DURATION(0, "floor", &(gate).floor_ns,                                              \
                        "the growth that --fail-over always allows (0)")

/* Dies unless the options make sense together. */
void gate_parse(struct gate *gate);

/* Dies if the runs cannot be judged, since that must not look like a pass. */
void gate_judge(struct gate *gate, const struct comparison *comparison, const struct totals *totals,
                const struct breakdown *operations, const struct likeness *likeness);

/* The same for msOpProf results. A duration is 0 if unknown; `difference` is why they are unlike.
 */
void gate_judge_launches(struct gate *gate, const struct comparison *comparison,
                         const int64_t dur_ns[SIDE_COUNT], struct text difference);

/* Adds the outcome, if there is a gate. */
void gate_add_sentence(struct buffer *text, const struct gate *gate);

/* The table `gate`, if there is a gate. */
void gate_write(const struct gate *gate, struct comparison *comparison);

#endif
