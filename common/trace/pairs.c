#include "trace/pairs.h"

#include "base/alloc.h"
#include "base/intern.h"

/* The caller's bytes follow, and then the name of its stack. */
struct half {
    uint64_t size;
    bool begins;
};

/* A beginning that waits for its end. */
struct opening {
    int64_t start, number;
    struct opening *below;
    size_t size;
    char bytes[];
};

struct pairing {
    struct intern stacks;
    struct opening **tops;
    size_t top_capacity, open_count;
    struct sorter *pairs;
};

/* Names of stacks are forgotten when all are empty, once there are this many. */
enum { REMEMBERED_STACKS = 1 << 16 };

/* A thread has one stack. Asynchronous ranges have one for each process, category and id. */
void *pairs_add(struct sorter *halves, const struct trace_event *event, uint32_t lane, int64_t time,
                size_t size)
{
    const struct text async[] = {TEXT("async "),
                                 event_raw(event, KEY_PID),
                                 TEXT("\n"),
                                 event_raw(event, KEY_CATEGORY),
                                 TEXT("\n"),
                                 event_raw(event, KEY_ID),
                                 event_raw(event, KEY_ID2)};
    const struct text thread = {(const char *)&lane, sizeof lane};
    const struct text *parts = event_phase(event) >= 'a' ? async : &thread;
    size_t part_count = parts == async ? COUNT_OF(async) : 1, total = sizeof(struct half) + size;

    for (size_t i = 0; i < part_count; i++)
        total += parts[i].size;

    struct half *half = sorter_add(halves, (struct sort_key){time, 0}, total);
    char *name = (char *)(half + 1) + size;

    *half = (struct half){size, pairs_is_beginning(event)};
    for (size_t i = 0; i < part_count; name += parts[i++].size)
        memcpy(name, parts[i].data, parts[i].size);
    return half + 1;
}

static void push(struct pairing *pairing, struct opening **top, const struct sorted_item *item,
                 int64_t number)
{
    const struct half *half = (const void *)item->bytes;
    struct opening *opening = alloc_bytes(sizeof *opening + half->size);

    *opening = (struct opening){item->key.major, number, *top, half->size};
    memcpy(opening->bytes, half + 1, half->size);
    *top = opening;
    pairing->open_count++;
}

static void pop(struct pairing *pairing, struct opening **top, int64_t end, bool is_unclosed)
{
    struct opening *opening = *top;
    struct pair *pair = sorter_add(pairing->pairs, (struct sort_key){opening->number, 0},
                                   sizeof *pair + opening->size);

    *pair = (struct pair){{opening->start, end - opening->start}, is_unclosed};
    memcpy(pair + 1, opening->bytes, opening->size);
    *top = opening->below;
    pairing->open_count--;
    free(opening);
}

/* False for an end with no beginning. */
static bool take_half(struct pairing *pairing, const struct sorted_item *item, int64_t number)
{
    const struct half *half = (const void *)item->bytes;
    struct text name = text_after(sorted_text(item), sizeof *half + half->size);

    if (pairing->open_count == 0 && pairing->stacks.count > REMEMBERED_STACKS)
        intern_free(&pairing->stacks);

    uint32_t stack = intern_add(&pairing->stacks, 0, name);

    ALLOC_GROW(pairing->tops, pairing->top_capacity, stack + 1);

    struct opening **top = &pairing->tops[stack];

    if (half->begins)
        push(pairing, top, item, number);
    else if (*top)
        pop(pairing, top, item->key.major, false);
    else
        return false;
    return true;
}

struct sorter *pairs_match(struct sorter *halves, int64_t last_ns, size_t memory,
                           int64_t oddities[ODDITIES])
{
    struct pairing pairing = {.pairs = sorter_new(memory)};
    const struct sorted_item *item;

    for (int64_t number = 0; (item = sorter_next(halves)); number++)
        oddities[NEVER_BEGUN] += !take_half(&pairing, item, number);
    oddities[NEVER_ENDED] += (int64_t)pairing.open_count;
    for (size_t i = 0; i < pairing.top_capacity; i++)
        while (pairing.tops[i])
            pop(&pairing, &pairing.tops[i], last_ns, true);
    intern_free(&pairing.stacks);
    free(pairing.tops);
    return pairing.pairs;
}
