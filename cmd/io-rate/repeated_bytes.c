#include "repeated_bytes.h"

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

static uint32_t find_thread(struct repeats *repeats, const struct record *range)
{
    uint32_t thread = threads_find(&repeats->threads, range);

    ALLOC_GROW(repeats->by_thread, repeats->thread_capacity, thread + 1);
    return thread;
}

static int64_t *unread_of(struct repeats *repeats, uint32_t thread)
{
    uint32_t process = threads_process(&repeats->threads, thread);

    ALLOC_GROW(repeats->unread, repeats->process_capacity, process + 1);
    return &repeats->unread[process];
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

struct contribution repeats_add_read(struct repeats *repeats, const struct record *range,
                                     uint32_t name, int64_t bytes)
{
    uint32_t thread = find_thread(repeats, range);
    struct thread_state *state = &repeats->by_thread[thread];
    struct contribution contribution = add_to_nest(state, range, name, bytes);
    int64_t *unread = unread_of(repeats, thread);

    /* A thread that makes requests is no worker, so what it reads between them is its own. */
    if (!state->has_requested || record_time(range, FIELD_TS) < state->request_end)
        *unread -= number_min(*unread, contribution.bytes);
    return contribution;
}

void repeats_add_request(struct repeats *repeats, const struct record *range, int64_t bytes)
{
    uint32_t thread = find_thread(repeats, range);
    struct thread_state *state = &repeats->by_thread[thread];

    if (!state->has_requested || record_end(range) > state->request_end)
        state->request_end = record_end(range);
    state->has_requested = true;
    number_add(unread_of(repeats, thread), bytes);
}

int64_t repeats_unread_bytes(const struct repeats *repeats)
{
    int64_t bytes = 0;

    for (size_t i = 0; i < repeats->process_capacity; i++)
        number_add(&bytes, repeats->unread[i]);
    return bytes;
}

void repeats_free(struct repeats *repeats)
{
    for (size_t i = 0; i < repeats->thread_capacity; i++) {
        nest_free(&repeats->by_thread[i].reads);
        free(repeats->by_thread[i].level_bytes);
    }
    free(repeats->by_thread);
    free(repeats->unread);
    threads_free(&repeats->threads);
}
