/* Reads what a cost needs from the names of step marks and of kernels. */
#ifndef COST_NAMES_H
#define COST_NAMES_H

#include "cost/cost.h"
#include "ranges/threads.h"

struct step_mark;

/* The latest step of each process that told its tokens. All zero to begin with. */
struct step_marks {
    struct threads threads;
    struct step_mark *latest;
    size_t capacity;
    int64_t count;
};

/*
 * Takes note of a range whose name has both groups of sums:
 * execute_32_context_0(sq0sk0sqsq0sqsk0)_generation_32(sq32sk55086sqsq32sqsk55086)
 */
/* False if its name gives no tokens. */
bool step_marks_add(struct step_marks *marks, const struct record *range);

/* The number, from 1, of the mark whose tokens the kernel would be given; or 0. */
int64_t step_marks_find(struct step_marks *marks, const struct record *kernel);

/* Gives the call the tokens of the step in which its kernel was launched, if those are known. */
void step_marks_give_tokens(struct step_marks *marks, const struct record *kernel,
                            struct operator_call *call);

void step_marks_free(struct step_marks *marks);

/* Whether the kernel multiplies fp32 matrices in TF32. */
bool name_shows_tf32(struct text kernel_name);

#endif
