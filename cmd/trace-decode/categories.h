/* What a span is, by its category. The names changed between 2021 and 2023. */
#ifndef TRACE_DECODE_CATEGORIES_H
#define TRACE_DECODE_CATEGORIES_H

#include "trace/event.h"

enum role {
    ROLE_OPERATOR,
    ROLE_ANNOTATION,
    ROLE_FRAME,
    ROLE_CALL,
    ROLE_QUEUE, /* torch_npu's own task queue */
    ROLE_KERNEL,
    ROLE_COPY,
    ROLE_FILL,
    ROLE_WAIT,    /* says what a call waited for */
    ROLE_SKIPPED, /* repeats other events, or is about the profiler */
    ROLE_PLAIN,   /* no category of PyTorch's */
};

/* PyTorch's categories are numbered. Any other gets the number of the category "". */
uint32_t category_number(struct text category);
uint32_t category_of(const struct trace_event *event);
struct text category_name(uint32_t number);

enum role role_of(const struct trace_event *event);

#endif
