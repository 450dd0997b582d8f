#include "inclusive.h"

#include "base/heap.h"

struct inclusive_thread {
    struct gpu_time launched;
    /* Most ranges end before any launch. They wait here, and only the others are counted open. */
    struct open_range *fresh;
    size_t fresh_count, fresh_capacity;
    struct heap open; /* the key of each, by its end */
};

static uint64_t key_of(struct open_range range)
{
    return (uint64_t)range.thread << 32 | range.row;
}

static struct open_range range_of(uint64_t key)
{
    return (struct open_range){.row = (uint32_t)key, .thread = (uint32_t)(key >> 32)};
}

static void add_launched(struct inclusive *inclusive, struct open_range range, int sign)
{
    const struct gpu_time *launched = &inclusive->threads[range.thread].launched;

    inclusive->rows[range.row].kernel_ns += sign * launched->kernel_ns;
    inclusive->rows[range.row].copy_ns += sign * launched->copy_ns;
}

static void close_ended(struct inclusive *inclusive, struct inclusive_thread *thread, int64_t now)
{
    while (heap_is_due(&thread->open, now)) {
        struct open_range range = range_of(heap_pop(&thread->open));

        if (--*intmap_add(&inclusive->open_counts, key_of(range)) == 0) {
            intmap_remove(&inclusive->open_counts, key_of(range));
            add_launched(inclusive, range, +1);
        }
    }
}

static void drop_ended_fresh(struct inclusive_thread *thread, int64_t now)
{
    size_t kept = 0;

    for (size_t i = 0; i < thread->fresh_count; i++)
        if (thread->fresh[i].end > now)
            thread->fresh[kept++] = thread->fresh[i];
    thread->fresh_count = kept;
}

void inclusive_open(struct inclusive *inclusive, int64_t now, struct open_range range)
{
    ALLOC_GROW(inclusive->rows, inclusive->row_capacity, range.row + 1);
    ALLOC_GROW(inclusive->threads, inclusive->thread_capacity, range.thread + 1);

    struct inclusive_thread *thread = &inclusive->threads[range.thread];

    if (thread->fresh_count == thread->fresh_capacity) {
        drop_ended_fresh(thread, now);
        /* At least half is now free, so the next pass is far enough off to pay for this one. */
        ALLOC_GROW(thread->fresh, thread->fresh_capacity, 2 * thread->fresh_count + 8);
    }
    thread->fresh[thread->fresh_count++] = range;
}

void inclusive_launch(struct inclusive *inclusive, int64_t now, uint32_t id, struct gpu_time work)
{
    struct inclusive_thread *thread = &inclusive->threads[id];

    close_ended(inclusive, thread, now);
    drop_ended_fresh(thread, now);
    while (thread->fresh_count > 0) {
        struct open_range range = thread->fresh[--thread->fresh_count];

        heap_push(&thread->open, (struct heap_item){range.end, key_of(range)});
        if (++*intmap_add(&inclusive->open_counts, key_of(range)) == 1)
            add_launched(inclusive, range, -1);
    }
    thread->launched.kernel_ns += work.kernel_ns;
    thread->launched.copy_ns += work.copy_ns;
}

void inclusive_close_all(struct inclusive *inclusive)
{
    for (size_t i = 0; i < inclusive->thread_capacity; i++)
        close_ended(inclusive, &inclusive->threads[i], INT64_MAX);
}

void inclusive_free(struct inclusive *inclusive)
{
    for (size_t i = 0; i < inclusive->thread_capacity; i++) {
        free(inclusive->threads[i].fresh);
        heap_free(&inclusive->threads[i].open);
    }
    free(inclusive->threads);
    free(inclusive->rows);
    intmap_free(&inclusive->open_counts);
}
