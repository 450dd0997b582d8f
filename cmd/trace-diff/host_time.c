#include "host_time.h"

struct thread {
    int64_t latest_ns, worked_ns;
    struct open_span {
        uint32_t name;
        int64_t worked_before_ns;
    } * spans;
    size_t depth, capacity;
};

static uint32_t name_of_wait(const struct recording *recording, const struct thread *thread)
{
    uint32_t operators = intern_find(&recording->labels, 0, TEXT("op"));
    const struct open_span *span = thread->spans;

    while (span < thread->spans + thread->depth - 1 &&
           recording->spans[span->name].domain != operators)
        span++;
    return span->name;
}

static void follow_spans(struct thread *thread, struct host_time *times, uint32_t depth,
                         uint32_t name)
{
    while (thread->depth > kept_depth(depth, name)) {
        const struct open_span *span = &thread->spans[--thread->depth];

        number_add(&times[span->name].ns, thread->worked_ns - span->worked_before_ns);
    }
    if (name == NO_ID)
        return;
    ALLOC_GROW(thread->spans, thread->capacity, thread->depth + 1);
    thread->spans[thread->depth++] = (struct open_span){name, thread->worked_ns};
}

static void follow_row(struct thread *thread, struct host_time *times, struct path *path,
                       const struct node *row)
{
    const struct follower *next = nodes_followers(&path->graph.nodes),
                          *end = next + row->follower_count;
    bool is_judged = path_covers(path, row);

    for (; next < end; next++) {
        thread->worked_ns += thread->depth && is_judged ? next->delay_ns : 0;
        follow_spans(thread, times, next->depth, next->name);
    }
}

struct host_time *host_time_measure(struct path *path)
{
    const struct recording *recording = &path->graph.recording;
    struct host_time *times = alloc_zeroed(recording->span_names.count, sizeof *times);
    struct thread *threads = alloc_zeroed(recording->thread_count, sizeof *threads);
    const struct node *node;

    nodes_rewind(&path->graph.nodes);
    for (uint32_t number = 0; (node = nodes_next(&path->graph.nodes)); number++) {
        if (node_is_work(node))
            continue;

        struct thread *thread = &threads[node->thread];

        if (node->follower_count) {
            follow_row(thread, times, path, node);
            thread->latest_ns = node->ns;
            continue;
        }
        if (thread->depth && path_covers(path, node)) {
            if (!node->has_blocked)
                thread->worked_ns += node->ns - thread->latest_ns;
            else if (bit_is_set(path->nodes_on_path, number) && node->edges[0].cause == CAUSE_WAKE)
                times[name_of_wait(recording, thread)].waits++;
        }
        thread->latest_ns = node->ns;
        follow_spans(thread, times, node->depth, node->name);
    }
    for (size_t i = 0; i < recording->thread_count; i++)
        free(threads[i].spans);
    free(threads);
    return times;
}
