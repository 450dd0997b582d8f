#include "trace/begin_end.h"

#include "base/alloc.h"
#include "base/intern.h"

/* The caller's bytes follow, and then the name of its stack. */
struct endpoint {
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
void *begin_end_add(struct sorter *endpoints, const struct trace_event *event, uint32_t lane,
                    int64_t time, size_t size)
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
    size_t part_count = parts == async ? COUNT_OF(async) : 1,
           total = sizeof(struct endpoint) + size;

    for (size_t i = 0; i < part_count; i++)
        total += parts[i].size;

    struct endpoint *endpoint = sorter_add(endpoints, (struct sort_key){time, 0}, total);
    char *name = (char *)(endpoint + 1) + size;

    *endpoint = (struct endpoint){size, begin_end_is_beginning(event)};
    for (size_t i = 0; i < part_count; name += parts[i++].size)
        memcpy(name, parts[i].data, parts[i].size);
    return endpoint + 1;
}

static void push(struct pairing *pairing, struct opening **top, const struct sorted_item *item,
                 int64_t number)
{
    const struct endpoint *endpoint = (const void *)item->bytes;
    struct opening *opening = alloc_bytes(sizeof *opening + endpoint->size);

    *opening = (struct opening){item->key.major, number, *top, endpoint->size};
    memcpy(opening->bytes, endpoint + 1, endpoint->size);
    *top = opening;
    pairing->open_count++;
}

static void pop(struct pairing *pairing, struct opening **top, int64_t end, bool is_unclosed)
{
    struct opening *opening = *top;
    struct paired_range *pair = sorter_add(pairing->pairs, (struct sort_key){opening->number, 0},
                                           sizeof *pair + opening->size);

    *pair = (struct paired_range){{opening->start, end - opening->start}, is_unclosed};
    memcpy(pair + 1, opening->bytes, opening->size);
    *top = opening->below;
    pairing->open_count--;
    free(opening);
}

/* False for an end with no beginning. */
static bool take_endpoint(struct pairing *pairing, const struct sorted_item *item, int64_t number)
{
    const struct endpoint *endpoint = (const void *)item->bytes;
    struct text name = text_after(sorted_text(item), sizeof *endpoint + endpoint->size);

    if (pairing->open_count == 0 && pairing->stacks.count > REMEMBERED_STACKS)
        intern_free(&pairing->stacks);

    uint32_t stack = intern_add(&pairing->stacks, 0, name);

    ALLOC_GROW(pairing->tops, pairing->top_capacity, stack + 1);

    struct opening **top = &pairing->tops[stack];

    if (endpoint->begins)
        push(pairing, top, item, number);
    else if (*top)
        pop(pairing, top, item->key.major, false);
    else
        return false;
    return true;
}

struct sorter *begin_end_match(struct sorter *endpoints, int64_t last_ns, size_t memory,
                               int64_t defects[DEFECTS])
{
    struct pairing pairing = {.pairs = sorter_new(memory)};
    const struct sorted_item *item;

    for (int64_t number = 0; (item = sorter_next(endpoints)); number++)
        defects[NEVER_BEGUN] += !take_endpoint(&pairing, item, number);
    defects[NEVER_ENDED] += (int64_t)pairing.open_count;
    for (size_t i = 0; i < pairing.top_capacity; i++)
        while (pairing.tops[i])
            pop(&pairing, &pairing.tops[i], last_ns, true);
    intern_free(&pairing.stacks);
    free(pairing.tops);
    return pairing.pairs;
}
