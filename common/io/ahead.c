#include "io/ahead.h"

#include <pthread.h>

#include "base/alloc.h"

enum { BLOCK_SIZE = 512 << 10, BLOCK_COUNT = 8 };

struct block {
    size_t size, taken;
    char data[BLOCK_SIZE];
};

/* A ring. The blocks from `emptied` up to `filled` are the reader's, and the rest the producer's.
 */
struct ahead {
    ahead_producer *produce;
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, emptied;
    bool stopping;
    struct block blocks[BLOCK_COUNT];
};

static void count_up(struct ahead *ahead, size_t *counter)
{
    pthread_mutex_lock(&ahead->lock);
    ++*counter;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
}

static bool wait_for_room(struct ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled - ahead->emptied == BLOCK_COUNT && !ahead->stopping)
        pthread_cond_wait(&ahead->changed, &ahead->lock);

    bool stopping = ahead->stopping;

    pthread_mutex_unlock(&ahead->lock);
    return !stopping;
}

static void *run_producer(void *argument)
{
    struct ahead *ahead = argument;

    for (size_t size = 1; size > 0 && wait_for_room(ahead); count_up(ahead, &ahead->filled)) {
        struct block *block = &ahead->blocks[ahead->filled % BLOCK_COUNT];

        block->size = size = ahead->produce(ahead->context, block->data, BLOCK_SIZE);
        block->taken = 0;
    }
    return NULL;
}

struct ahead *ahead_start(ahead_producer *produce, void *context)
{
    struct ahead *ahead = alloc_zeroed(1, sizeof *ahead);

    ahead->produce = produce;
    ahead->context = context;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    if (pthread_create(&ahead->thread, NULL, run_producer, ahead) == 0)
        return ahead;
    free(ahead);
    return NULL;
}

size_t ahead_read(struct ahead *ahead, char *into, size_t size)
{
    struct block *block = &ahead->blocks[ahead->emptied % BLOCK_COUNT];

    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled == ahead->emptied)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    pthread_mutex_unlock(&ahead->lock);

    if (size > block->size - block->taken)
        size = block->size - block->taken;
    memcpy(into, block->data + block->taken, size);
    block->taken += size;
    /* The empty block that marks the end stays, for any later call to find. */
    if (size > 0 && block->taken == block->size)
        count_up(ahead, &ahead->emptied);
    return size;
}

void ahead_stop(struct ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    ahead->stopping = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    pthread_join(ahead->thread, NULL);
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead);
}
