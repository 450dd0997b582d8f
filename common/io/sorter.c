#include "io/sorter.h"

#include <unistd.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "io/temporary.h"

enum {
    SMALLEST_BLOCK = 4 << 10,
    LARGEST_BLOCK = 255 << 10, /* so that four fill a block of an arena */
    SMALLEST_READ = 4 << 10,
    LARGEST_READ = 64 << 10,
};

struct run {
    struct spool_cursor cursor;
    const struct sorted_item *head;
};

/* A heap of the runs that have items left, least head first. */
struct merge {
    struct run **heap;
    size_t count;
    const struct run *second; /* by its head; NULL if it is not known */
    bool head_taken;
};

struct place {
    struct sort_key key;
    const struct sorted_item *item;
};

struct sorter {
    _Alignas(CACHE_LINE) size_t memory; /* Each of a decoder's threads fills its own. */
    size_t block_size, resident_size;
    int64_t count;

    struct buffer block;
    size_t block_count;
    bool block_in_order;
    struct sort_key latest;
    struct buffer spare;  /* where a block is rearranged, and then packed */
    struct place *places; /* two for each item of the block */
    size_t place_capacity;

    struct run *runs; /* in order of arrival: those in memory, then those on disk */
    size_t run_count, run_capacity, resident_count;
    struct arena resident;
    int fd;
    int64_t file_size;

    struct merge merge;
};

static size_t clamp(size_t value, size_t least, size_t most)
{
    return value < least ? least : value > most ? most : value;
}

struct sorter *sorter_new(size_t memory)
{
    struct sorter *sorter = alloc_aligned(CACHE_LINE, sizeof *sorter);

    *sorter = (struct sorter){.memory = memory,
                              .block_size = clamp(memory / 32, SMALLEST_BLOCK, LARGEST_BLOCK),
                              .fd = -1};
    return sorter;
}

/* Merge sort, which is stable and skips the halves that are already in order. */
static void sort_places(struct place *places, struct place *scratch, size_t count)
{
    if (count < 2)
        return;

    size_t half = count / 2, left = 0, right = half;

    sort_places(places, scratch, half);
    sort_places(places + half, scratch, count - half);
    if (!sort_key_before(places[half].key, places[half - 1].key))
        return;
    memcpy(scratch, places, half * sizeof *places);
    for (struct place *out = places; left < half; out++) {
        bool from_right = right < count && sort_key_before(places[right].key, scratch[left].key);

        *out = from_right ? places[right++] : scratch[left++];
    }
}

static void sort_block(struct sorter *sorter)
{
    struct buffer unsorted = sorter->block;
    size_t count = sorter->block_count;
    const char *at = unsorted.data;

    ALLOC_GROW(sorter->places, sorter->place_capacity, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const struct sorted_item *item = (const void *)at;

        sorter->places[i] = (struct place){item->key, item};
        at += spool_stride(item->keyed_size);
    }
    sort_places(sorter->places, sorter->places + count, count);

    sorter->spare.size = 0;
    buffer_reserve(&sorter->spare, unsorted.size);
    for (size_t i = 0; i < count; i++) {
        const struct sorted_item *item = sorter->places[i].item;

        buffer_add_bytes(&sorter->spare, item, spool_stride(item->keyed_size));
    }
    sorter->block = sorter->spare;
    sorter->spare = unsorted;
}

/* Empties the block into `spare`. */
static void pack_block(struct sorter *sorter, struct spool_latest *latest)
{
    sorter->spare.size = 0;
    spool_pack(buffer_text(&sorter->block), latest, &sorter->spare);
    sorter->block.size = 0;
}

static void spill_packed(struct sorter *sorter)
{
    if (sorter->fd < 0)
        sorter->fd = temporary_create_unlinked();
    temporary_write(sorter->fd, buffer_text(&sorter->spare));
    sorter->file_size += (int64_t)sorter->spare.size;
}

static struct run run_on_disk(const struct sorter *sorter, int64_t start)
{
    return (struct run){.cursor = {.fd = sorter->fd, .offset = start, .end = sorter->file_size}};
}

static void keep_run(struct sorter *sorter, struct buffer *items)
{
    sorter->resident_size += items->size;
    sorter->resident_count++;
    sorter->runs[sorter->run_count++].cursor.window =
        (struct buffer){arena_duplicate(&sorter->resident, items->data, items->size), items->size};
    items->size = 0;
}

/*
 * Packing pays only where it spares the disk, so the first runs stay as they are. A quarter of the
 * budget is kept for sorting a block and for reading the runs on disk.
 */
static void finish_block(struct sorter *sorter)
{
    int64_t start = sorter->file_size;

    if (sorter->block_count == 0)
        return;
    if (!sorter->block_in_order)
        sort_block(sorter);
    sorter->block_count = 0;
    ALLOC_GROW(sorter->runs, sorter->run_capacity, sorter->run_count + 1);
    if (sorter->fd < 0 && sorter->resident_size + sorter->block.size <= sorter->memory / 3) {
        keep_run(sorter, &sorter->block);
        return;
    }
    pack_block(sorter, &(struct spool_latest){0});
    if (sorter->fd < 0 && sorter->resident_size + sorter->spare.size <= sorter->memory / 4 * 3) {
        keep_run(sorter, &sorter->spare);
    } else {
        spill_packed(sorter);
        sorter->runs[sorter->run_count++] = run_on_disk(sorter, start);
    }
}

void *sorter_add(struct sorter *sorter, struct sort_key key, size_t size)
{
    if (sorter->block.size + spool_stride(sizeof key + size) > sorter->block_size) {
        finish_block(sorter);
        buffer_reserve(&sorter->block, sorter->block_size);
    }
    if (sorter->block_count++ == 0)
        sorter->block_in_order = true;
    else if (sort_key_before(key, sorter->latest))
        sorter->block_in_order = false;
    sorter->latest = key;
    sorter->count++;

    struct sort_key *stored = spool_block_add(&sorter->block, sizeof key + size);

    *stored = key;
    return stored + 1;
}

/* Between equal keys the earlier run wins, which keeps the sort stable. */
static inline bool run_before(const struct run *a, const struct run *b)
{
    return a < b ? !sort_key_before(b->head->key, a->head->key)
                 : sort_key_before(a->head->key, b->head->key);
}

static void sift_down(struct merge *merge, size_t at)
{
    struct run **heap = merge->heap, *sinking = heap[at];

    for (size_t child; (child = 2 * at + 1) < merge->count; at = child) {
        child += child + 1 < merge->count && run_before(heap[child + 1], heap[child]);
        if (run_before(sinking, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

static inline bool advance(struct run *run)
{
    run->head = (const void *)spool_cursor_next(&run->cursor);
    if (!run->head && run->cursor.end > 0) /* It is on disk, and has a window of its own. */
        buffer_free(&run->cursor.window);
    return run->head != NULL;
}

static void merge_start(struct merge *merge, struct run *runs, size_t count, size_t read_size)
{
    *merge = (struct merge){.heap = alloc_zeroed(count, sizeof(struct run *))};
    for (size_t i = 0; i < count; i++) {
        runs[i].cursor.read_size = read_size;
        if (advance(&runs[i]))
            merge->heap[merge->count++] = &runs[i];
    }
    for (size_t i = merge->count / 2; i-- > 0;)
        sift_down(merge, i);
}

static void reorder(struct merge *merge)
{
    struct run **heap = merge->heap;

    if (!heap[0]->head)
        heap[0] = heap[--merge->count];
    sift_down(merge, 0);
    merge->second = merge->count < 2                                   ? NULL
                    : merge->count > 2 && run_before(heap[2], heap[1]) ? heap[2]
                                                                       : heap[1];
}

static inline const struct sorted_item *merge_next(struct merge *merge)
{
    if (merge->head_taken && merge->count > 0 &&
        !(advance(merge->heap[0]) && merge->second && run_before(merge->heap[0], merge->second)))
        reorder(merge);
    merge->head_taken = true;
    return merge->count > 0 ? merge->heap[0]->head : NULL;
}

/* Merges the runs on disk, `fan_in` at a time, into fewer in a new file. */
static void merge_on_disk(struct sorter *sorter, size_t fan_in)
{
    size_t old_count = sorter->run_count;
    int old_fd = sorter->fd;

    sorter->fd = -1;
    sorter->file_size = 0;
    sorter->run_count = sorter->resident_count;
    for (size_t first = sorter->resident_count; first < old_count; first += fan_in) {
        int64_t start = sorter->file_size;
        struct spool_latest latest = {0};
        struct merge merge;

        merge_start(&merge, sorter->runs + first, clamp(old_count - first, 1, fan_in),
                    SMALLEST_READ);
        for (const struct sorted_item *item; (item = merge_next(&merge));) {
            buffer_add_bytes(&sorter->block, item, spool_stride(item->keyed_size));
            if (sorter->block.size >= sorter->block_size) {
                pack_block(sorter, &latest);
                spill_packed(sorter);
            }
        }
        pack_block(sorter, &latest);
        spill_packed(sorter);
        free(merge.heap);
        sorter->runs[sorter->run_count++] = run_on_disk(sorter, start);
    }
    close(old_fd);
}

static void free_block(struct sorter *sorter)
{
    buffer_free(&sorter->block);
    buffer_free(&sorter->spare);
    free(sorter->places);
    sorter->places = NULL;
}

static void start_reading(struct sorter *sorter)
{
    size_t for_reading = sorter->memory / 4;
    size_t fan_in = clamp(for_reading / SMALLEST_READ, 8, SIZE_MAX);

    finish_block(sorter);
    while (sorter->run_count - sorter->resident_count > fan_in)
        merge_on_disk(sorter, fan_in);
    free_block(sorter);

    size_t each = for_reading / (sorter->run_count - sorter->resident_count + 1);

    merge_start(&sorter->merge, sorter->runs, sorter->run_count,
                clamp(each, SMALLEST_READ, LARGEST_READ));
}

const struct sorted_item *sorter_next(struct sorter *sorter)
{
    if (!sorter->merge.heap)
        start_reading(sorter);
    return merge_next(&sorter->merge);
}

int64_t sorter_count(const struct sorter *sorter)
{
    return sorter->count;
}

void sorter_free(struct sorter *sorter)
{
    if (!sorter)
        return;
    for (size_t i = sorter->resident_count; i < sorter->run_count; i++)
        buffer_free(&sorter->runs[i].cursor.window);
    arena_free(&sorter->resident);
    if (sorter->fd >= 0)
        close(sorter->fd);
    free_block(sorter);
    free(sorter->runs);
    free(sorter->merge.heap);
    free(sorter);
}
