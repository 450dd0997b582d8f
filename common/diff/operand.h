/*
 * An operand of a diff as a stream that is ready to compare. Where it is not one, a child makes it:
 * msop-decode for an msOpProf result, and `profpipe annotate` for anything else.
 */
#ifndef DIFF_OPERAND_H
#define DIFF_OPERAND_H

#include <pthread.h>

#include "diff/sides.h"

struct operand {
    const char *path;
    struct input stream; /* for the caller to read and close */

    bool is_msop, through_child;
    bool is_profile; /* and no stream */
    pid_t child;
    int message_fd; /* the child's standard error; -1 if there is no more to read */
    struct buffer messages;

    /* What was peeked from a pipe cannot be read again, so a thread hands all of it on. */
    bool is_fed;
    struct input original;
    int feed_fd;
    pthread_t feeder;
};

/* False for a pipe, since to look would consume it. */
bool operand_is_msop_file(const char *path);

/* Call both from the main thread. The operands must not move. */
void operands_open(struct operand operands[SIDE_COUNT], struct list paths,
                   const struct diff_options *options);

/*
 * Waits for each child, whose stream another thread must be reading. The first to fail ends the
 * other one and this program, with its own message.
 */
void operands_wait(struct operand operands[SIDE_COUNT]);

const char *operand_child_name(const struct operand *operand);

/* Whether it is the `profile` record of an msOpProf result. */
bool operand_names_msop(const struct record *record);

#endif
