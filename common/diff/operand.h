/* An operand of a diff as an annotated stream, by way of `profpipe annotate` where it is not one.
 */
#ifndef DIFF_OPERAND_H
#define DIFF_OPERAND_H

#include <pthread.h>

#include "diff/sides.h"

struct operand {
    const char *path;
    struct input stream; /* for the caller to read and close */

    bool through_annotate;
    int message_fd; /* annotate's standard error; -1 if there is no more to read */
    struct buffer messages;

    /* What was peeked from a pipe cannot be read again, so a thread hands all of it to annotate. */
    bool is_fed;
    struct input original;
    int feed_fd;
    pthread_t feeder;
};

/* Call both from the main thread. The operands must not move. */
void operands_open(struct operand operands[SIDE_COUNT], struct list paths,
                   const struct diff_options *options);

/*
 * Waits for each annotate, whose stream another thread must be reading. The first to fail ends the
 * other one and this program, with its own message.
 */
void operands_wait(struct operand operands[SIDE_COUNT]);

pthread_t operand_start_thread(void *(*run)(void *), void *context);

#endif
