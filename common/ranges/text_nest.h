/* A nest of open ranges, each with some text. A range's `row` is where its text ends. */
#ifndef RANGES_TEXT_NEST_H
#define RANGES_TEXT_NEST_H

#include "base/error.h"
#include "ranges/nest.h"
#include "stream/record.h"

/* All zero is empty. */
struct text_nest {
    struct nest nest;
    struct buffer text;
};

/* Makes way for a range. The caller appends its text, and calls text_nest_push(). */
static inline struct buffer *text_nest_prepare(struct text_nest *open, const struct record *range)
{
    const struct open_range *parent =
        nest_parent(&open->nest, record_time(range, FIELD_TS), record_end(range));

    open->text.size = parent ? parent->row : 0;
    return &open->text;
}

static inline void text_nest_push(struct text_nest *open, const struct record *range)
{
    if (open->text.size > INT32_MAX)
        die("the open ranges have over 2 GiB of names and shapes; decode without them");
    nest_push(&open->nest, (struct open_range){record_end(range), (uint32_t)open->text.size});
}

/* The text of all ranges that are open. */
static inline struct text text_nest_all(struct text_nest *open, int64_t now)
{
    const struct open_range *top = nest_innermost(&open->nest, now);

    return top ? (struct text){open->text.data, top->row} : TEXT("");
}

static inline struct text text_nest_innermost(struct text_nest *open, int64_t now)
{
    struct text all = text_nest_all(open, now);

    return open->nest.depth > 1 ? text_after(all, open->nest.ranges[open->nest.depth - 2].row)
                                : all;
}

static inline void text_nest_free(struct text_nest *open)
{
    nest_free(&open->nest);
    buffer_free(&open->text);
}

#endif
