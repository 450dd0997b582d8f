#include "io/read_ahead.h"

#include <pthread.h>

#include "base/alloc.h"

/* A block stays in a core's own cache. A reader that uses the notes skips most of it. */
enum { BLOCK_SIZE = 512 << 10, BLOCKS_PER_THREAD = 3, FIRST_READ = 4 << 10 };

struct slot {
    struct read_ahead_block block;
    bool is_ready;
    char data[BLOCK_SIZE + INPUT_PADDING];
};

struct read_ahead {
    read_ahead_producer *produce;
    void *context;
    struct read_ahead_examiner examiner;
    pthread_t workers[READ_AHEAD_THREAD_LIMIT - 1];
    size_t worker_count;

    /* A ring, in which the blocks from `released` up to `claimed` are in use. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct slot *slots;
    size_t slot_count, released, claimed;
    int64_t offset;
    bool is_producing, is_over;
    size_t started; /* workers, which take their numbers from it */

    /* The reader's own. */
    struct slot *current;
    size_t taken;
};

static size_t produce_block(struct read_ahead *ahead, char *data)
{
    size_t size = 0;

    for (size_t got = 1; got > 0 && size < BLOCK_SIZE; size += got)
        got = ahead->produce(ahead->context, data + size, BLOCK_SIZE - size);
    memset(data + size, 0, INPUT_PADDING);
    return size;
}

/* Prepares the next block if that can be begun, or else waits for a change. It needs the lock. */
static void work_or_wait(struct read_ahead *ahead, size_t thread)
{
    if (ahead->is_producing || ahead->is_over ||
        ahead->claimed - ahead->released == ahead->slot_count) {
        pthread_cond_wait(&ahead->changed, &ahead->lock);
        return;
    }

    struct slot *slot = &ahead->slots[ahead->claimed++ % ahead->slot_count];

    ahead->is_producing = true;
    pthread_mutex_unlock(&ahead->lock);
    slot->block.text = (struct text){slot->data, produce_block(ahead, slot->data)};

    pthread_mutex_lock(&ahead->lock);
    slot->block.offset = ahead->offset;
    ahead->offset += (int64_t)slot->block.text.size;
    ahead->is_over |= slot->block.text.size < BLOCK_SIZE;
    ahead->is_producing = false;
    pthread_cond_broadcast(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);

    slot->block.notes.size = 0;
    ahead->examiner.examine(ahead->examiner.context, thread, &slot->block);

    pthread_mutex_lock(&ahead->lock);
    slot->is_ready = true;
    pthread_cond_broadcast(&ahead->changed);
}

static void *run_worker(void *argument)
{
    struct read_ahead *ahead = argument;

    pthread_mutex_lock(&ahead->lock);
    for (size_t thread = ++ahead->started; !ahead->is_over;)
        work_or_wait(ahead, thread);
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

struct read_ahead *read_ahead_start(read_ahead_producer *produce, void *context, int64_t offset,
                                    struct read_ahead_examiner examiner, size_t threads)
{
    struct read_ahead *ahead = alloc_bytes(sizeof *ahead);

    threads = size_min(threads, READ_AHEAD_THREAD_LIMIT);
    *ahead = (struct read_ahead){produce, context, examiner,
                                 .slot_count = threads * BLOCKS_PER_THREAD, .offset = offset};
    ahead->slots = alloc_populated(ahead->slot_count * sizeof *ahead->slots);
    for (size_t i = 0; i < ahead->slot_count; i++)
        memset(&ahead->slots[i], 0, offsetof(struct slot, data));
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);

    /* If the system refuses a thread, the others do its share. */
    while (ahead->worker_count + 1 < threads &&
           pthread_create(&ahead->workers[ahead->worker_count], NULL, run_worker, ahead) == 0)
        ahead->worker_count++;
    return ahead;
}

static void move_on(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    if (ahead->current) {
        ahead->current->is_ready = false;
        ahead->released++;
        pthread_cond_broadcast(&ahead->changed);
    }
    ahead->current = &ahead->slots[ahead->released % ahead->slot_count];
    ahead->taken = 0;
    while (!ahead->current->is_ready)
        work_or_wait(ahead, 0);
    pthread_mutex_unlock(&ahead->lock);
}

size_t read_ahead_take(struct read_ahead *ahead, char *into, size_t size)
{
    /* The last block is short, and so stays for any later call to find. */
    if (!ahead->current || ahead->taken == BLOCK_SIZE)
        move_on(ahead);

    struct text rest = text_after(ahead->current->block.text, ahead->taken);

    if (ahead->taken == 0 && size > FIRST_READ)
        size = FIRST_READ;
    size = size_min(size, rest.size);
    memcpy(into, rest.data, size);
    ahead->taken += size;
    return size;
}

const struct read_ahead_block *read_ahead_current(const struct read_ahead *ahead)
{
    return ahead->current ? &ahead->current->block : NULL;
}

void read_ahead_skip_to(struct read_ahead *ahead, int64_t offset)
{
    ahead->taken = (size_t)(offset - ahead->current->block.offset);
}

void read_ahead_stop(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    ahead->is_over = true;
    pthread_cond_broadcast(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    for (size_t i = 0; i < ahead->worker_count; i++)
        pthread_join(ahead->workers[i], NULL);
    for (size_t i = 0; i < ahead->slot_count; i++)
        buffer_free(&ahead->slots[i].block.notes);
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead->slots);
    free(ahead);
}
