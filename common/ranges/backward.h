/*
 * Which thread an autograd thread works for.
 *
 * PyTorch runs the backward pass on a thread of its own, while the caller of backward() sleeps.
 * No record joins the two, so both are inferred, in one pass over the stream.
 *
 * An autograd thread shows itself by its name, or by an outermost range that is a node of the
 * autograd graph. With neither, it launches outside any range, on the stream of a thread that is
 * silent meanwhile, and that thread's range or one of the kernels has "backward" in its name.
 *
 * The backward pass uses the streams of the forward pass. So the caller is the thread that launched
 * most kernels on the stream since the previous backward pass, unless the name of an open range
 * points to another.
 */
#ifndef RANGES_BACKWARD_H
#define RANGES_BACKWARD_H

#include "ranges/nest.h"
#include "ranges/threads.h"
#include "stream/writer.h"

#define NO_CALLER UINT32_MAX

/* All zero to begin with. */
struct backward {
    struct threads ids;
    struct backward_thread *threads;
    size_t thread_count, thread_capacity;
    struct backward_process *processes;
    size_t process_capacity;
    struct intern devices, stream_ids;
    struct backward_stream *streams;
    size_t stream_capacity;
    struct model_memo known; /* the traits of a range, and the stream of GPU work */
};

/* What is known of a range, a call or a frame, or of the launch of some GPU work. */
struct origin {
    uint32_t thread; /* as numbered by `ids` */
    uint32_t caller; /* for whom the thread runs a backward pass; or NO_CALLER */
    bool reveals;    /* this range is the first sign that the thread is an autograd thread */

    /* Launches that come before that sign are undecided. The launch that decides counts them. */
    bool is_undecided;
    int64_t undecided_before;
};

/* It must be shown every record, selected or not, in stream order. */
struct origin backward_follow(struct backward *backward, const struct record *record);

/*
 * A caller runs some nodes itself, beside the autograd thread. This tells whether a thread's open
 * range with this end lies outside such nodes and outside any operator, and so could enclose a call
 * of backward().
 */
bool backward_may_enclose(const struct backward *backward, uint32_t thread, int64_t end);

/* The innermost such range in the caller's nest, or NULL. */
const struct open_range *backward_call(const struct backward *backward, uint32_t caller,
                                       const struct nest *nest, int64_t now);

/* For a filter that drops a range that `reveals`: writes a record that says the same. */
void backward_write_thread(struct writer *writer, const struct record *range);

void backward_free(struct backward *backward);

#endif
