#include "overlap.h"

#include "base/number.h"
#include "ranges/nest.h"

struct thread_state {
    struct nest reads;
    int64_t *level_bytes; /* for each depth, the sum within the outermost open read */
    size_t level_count, level_capacity;
    int64_t counted_bytes; /* the largest of those sums */
    bool has_requested;
    int64_t request_end;
};

static uint32_t find_thread(struct overlap *overlap, const struct record *range)
{
    uint32_t thread = threads_find(&overlap->threads, range);

    ALLOC_GROW(overlap->by_thread, overlap->thread_capacity, thread + 1);
    return thread;
}

static int64_t *unread_of(struct overlap *overlap, uint32_t thread)
{
    uint32_t process = threads_process(&overlap->threads, thread);

    ALLOC_GROW(overlap->unread, overlap->process_capacity, process + 1);
    return &overlap->unread[process];
}

/* The level with the most bytes counts, since a level may be incomplete or carry a mere counter. */
static struct contribution add_to_nest(struct thread_state *state, const struct record *range,
                                       uint32_t name, int64_t bytes)
{
    const struct open_range *parent =
        nest_parent(&state->reads, record_time(range, FIELD_TS), record_end(range));

    if (!parent) {
        state->level_count = 0;
        state->counted_bytes = 0;
    }
    /* Reads of one name are of one level, and lie inside each other only by being asynchronous. */
    if (!parent || parent->row != name)
        nest_push(&state->reads, (struct open_range){record_end(range), name});

    size_t level = state->reads.depth - 1;

    ALLOC_GROW(state->level_bytes, state->level_capacity, level + 1);
    if (level == state->level_count)
        state->level_bytes[state->level_count++] = 0;
    number_add(&state->level_bytes[level], bytes);

    int64_t gain = number_max(state->level_bytes[level] - state->counted_bytes, 0);

    state->counted_bytes += gain;
    return (struct contribution){gain, .is_part = level > 0};
}

struct contribution overlap_add_read(struct overlap *overlap, const struct record *range,
                                     uint32_t name, int64_t bytes)
{
    uint32_t thread = find_thread(overlap, range);
    struct thread_state *state = &overlap->by_thread[thread];
    struct contribution contribution = add_to_nest(state, range, name, bytes);
    int64_t *unread = unread_of(overlap, thread);

    /* A thread that makes requests is no worker, so what it reads between them is its own. */
    if (!state->has_requested || record_time(range, FIELD_TS) < state->request_end)
        *unread -= number_min(*unread, contribution.bytes);
    return contribution;
}

void overlap_add_request(struct overlap *overlap, const struct record *range, int64_t bytes)
{
    uint32_t thread = find_thread(overlap, range);
    struct thread_state *state = &overlap->by_thread[thread];

    if (!state->has_requested || record_end(range) > state->request_end)
        state->request_end = record_end(range);
    state->has_requested = true;
    number_add(unread_of(overlap, thread), bytes);
}

int64_t overlap_unread_bytes(const struct overlap *overlap)
{
    int64_t bytes = 0;

    for (size_t i = 0; i < overlap->process_capacity; i++)
        number_add(&bytes, overlap->unread[i]);
    return bytes;
}

void overlap_free(struct overlap *overlap)
{
    for (size_t i = 0; i < overlap->thread_capacity; i++) {
        nest_free(&overlap->by_thread[i].reads);
        free(overlap->by_thread[i].level_bytes);
    }
    free(overlap->by_thread);
    free(overlap->unread);
    threads_free(&overlap->threads);
}
