#include "decode/collective_calls.h"

#include "base/alloc.h"
#include "stream/record.h"

struct collective_thread {
    struct collective_call latest;
    struct collective_batch batch, alone;
    int64_t open_batches;
    bool is_batch_over;
};

void collective_calls_init(struct collective_calls *calls, size_t memory)
{
    *calls = (struct collective_calls){sorter_new(memory)};
}

void collective_calls_free(struct collective_calls *calls)
{
    sorter_free(calls->sorter);
    intmap_free(&calls->places);
    free(calls->threads);
}

void collective_calls_add(struct collective_calls *calls, const struct collective_call *call)
{
    struct sort_key key = order_of_range(call->start, call->end - call->start);

    *(struct collective_call *)sorter_add(calls->sorter, key, sizeof *call) = *call;
}

static bool is_between_two(const struct collective *collective)
{
    return collective_is(collective, "send") || collective_is(collective, "recv");
}

static bool is_same_sort(const struct collective *a, const struct collective *b)
{
    return is_between_two(a) ? is_between_two(b) : strcmp(a->operation, b->operation) == 0;
}

static void add_to_batch(struct collective_batch *batch, const struct collective *collective)
{
    bool is_receive = collective_is(collective, "recv");
    int64_t *sum = is_receive ? &batch->received_bytes : &batch->bytes;

    if (batch->calls++ == 0)
        batch->first = *collective;
    batch->receives += is_receive;
    if (collective_is(collective, "send")) {
        batch->sends++;
        batch->peers |= collective->peer < 0 ? 0 : UINT64_C(1) << collective->peer % 64;
    }
    if (*sum < 0 || collective->bytes < 0 || __builtin_add_overflow(*sum, collective->bytes, sum))
        *sum = -1;
    batch->mixes_operations |= !is_same_sort(&batch->first, collective);
    batch->mixes_groups |= strcmp(batch->first.group, collective->group) != 0;
    batch->mixes_types |= batch->first.dtype != collective->dtype;
    batch->mixes_sizes |= batch->first.bytes != collective->bytes;
}

/*
 * Where starts are not marked, a batch is the run of like calls that have launched nothing. A call
 * in a group of one rank launches nothing either, so an unlike call begins a new run.
 */
static bool begins_batch(const struct collective_calls *calls,
                         const struct collective_thread *thread, const struct collective_call *call)
{
    if (thread->is_batch_over)
        return true;
    if (calls->marks_starts)
        return thread->open_batches == 0;
    return call->role != COLLECTIVE_BATCH_END &&
           (thread->latest.role == COLLECTIVE_BATCH_END ||
            !is_same_sort(&thread->batch.first, &call->collective));
}

static void follow(struct collective_calls *calls, const struct collective_call *call)
{
    int64_t *place = intmap_add(&calls->places, (uint64_t)call->thread);
    bool is_new = *place == 0;

    if (is_new) {
        *place = (int64_t)calls->places.count;
        ALLOC_GROW(calls->threads, calls->thread_capacity, calls->places.count);
    }

    struct collective_thread *thread = &calls->threads[*place - 1];

    if (!is_new && call->role == COLLECTIVE_FALLBACK && thread->latest.role == COLLECTIVE_CALL &&
        call->start < thread->latest.end)
        return;
    if (begins_batch(calls, thread, call))
        thread->batch = (struct collective_batch){0};
    thread->is_batch_over = false;
    thread->latest = *call;
    if (call->role == COLLECTIVE_BATCH_START)
        thread->open_batches++;
    else if (call->role == COLLECTIVE_BATCH_END)
        thread->open_batches -= thread->open_batches > 0;
    else
        add_to_batch(&thread->batch, &call->collective);
}

struct collective_thread *collective_calls_find(struct collective_calls *calls, int64_t thread,
                                                int64_t launch_ns)
{
    if (!calls->is_reading)
        calls->next = sorter_next(calls->sorter);
    calls->is_reading = true;
    for (; calls->next && calls->next->key.major <= launch_ns;
         calls->next = sorter_next(calls->sorter))
        follow(calls, (const void *)calls->next->bytes);

    const int64_t *place =
        calls->places.count ? intmap_find(&calls->places, (uint64_t)thread) : NULL;

    return place && launch_ns <= calls->threads[*place - 1].latest.end ? &calls->threads[*place - 1]
                                                                       : NULL;
}

/* A call may also launch kernels that copy or check its tensors. */
bool collective_kernel_is_of_library(struct text kernel)
{
    static const char *const words[] = {"nccl", "rccl", "msccl", "allreduce", "allgather"};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_find(kernel, text_of(words[i])))
            return true;
    return false;
}

const struct collective_batch *collective_calls_launch(struct collective_thread *thread,
                                                       struct text kernel)
{
    if (!collective_kernel_is_of_library(kernel))
        return NULL;
    thread->is_batch_over = true;
    thread->open_batches = 0;
    if (thread->latest.role == COLLECTIVE_BATCH_END && thread->batch.calls > 0)
        return &thread->batch;
    thread->alone = (struct collective_batch){0};
    add_to_batch(&thread->alone, &thread->latest.collective);
    return &thread->alone;
}

struct collective collective_of_batch(const struct collective_batch *batch)
{
    struct collective whole = batch->first;

    if (batch->calls == 1)
        return whole;
    if (batch->mixes_operations)
        return collective_named(TEXT(""));
    if (batch->sends + batch->receives > 0)
        collective_rename(&whole, TEXT("sendrecv"));
    whole.bytes = batch->bytes < 0 || batch->received_bytes < 0 || batch->mixes_groups
                      ? -1
                      : number_max(batch->bytes, batch->received_bytes);
    if (batch->mixes_types)
        whole.dtype = NULL;
    if (batch->mixes_groups) {
        whole.group[0] = '\0';
        whole.group_size = 0;
    }
    return whole;
}
