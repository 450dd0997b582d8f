/* What a task on an Ascend device is, by its type and its name. */
#ifndef TRACE_DECODE_ASCEND_TASKS_H
#define TRACE_DECODE_ASCEND_TASKS_H

#include "base/text.h"

enum task {
    TASK_KERNEL,
    TASK_COPY,
    TASK_FILL,
    TASK_COLLECTIVE_KERNEL, /* runs a collective, which usually has a span of its own too */
    TASK_NO_WORK,           /* a wait, a signal, bookkeeping, or a step of a collective */
};

/* A task is a kernel unless it is known to be something else. */
enum task task_of(struct text type, struct text name);

#endif
