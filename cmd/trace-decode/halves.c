#include "halves.h"

#include "base/alloc.h"
#include "host.h"

/* The text that follows is the name of its stack, and then a beginning's members. */
struct half {
    uint32_t lane, stack_size;
    bool begins, wanted, needs_process;
};

/* A beginning that waits for its end. */
struct opening {
    int64_t start, number;
    struct half half;
    struct opening *below;
    size_t size;
    char members[];
};

struct pairing {
    struct trace *trace;
    struct intern stacks;
    struct opening **tops;
    size_t top_capacity, open_count;
    struct sorter *ranges; /* by the order of their beginnings */
};

/* Names of stacks are forgotten when all are empty, once there are this many. */
enum { REMEMBERED_STACKS = 1 << 16 };

/* A thread has one stack. Asynchronous ranges have one for each category and id. */
static struct text name_stack(struct trace *trace, uint32_t lane, bool is_async)
{
    const struct trace_event *event = trace->event;

    trace->spare.size = 0;
    if (is_async)
        buffer_printf(&trace->spare, "%.*s\n%.*s\n%.*s%.*s", TEXT_ARGS(event_raw(event, KEY_PID)),
                      TEXT_ARGS(event_raw(event, KEY_CATEGORY)),
                      TEXT_ARGS(event_raw(event, KEY_ID)), TEXT_ARGS(event_raw(event, KEY_ID2)));
    else
        buffer_add_int(&trace->spare, lane);
    return buffer_text(&trace->spare);
}

void halves_add(struct trace *trace, char phase)
{
    enum role role = role_of(event_raw(trace->event, KEY_CATEGORY));
    struct half half = {.lane = lanes_find(&trace->lanes, trace->event),
                        .begins = (phase | 0x20) == 'b',
                        .needs_process = !event_find(trace->event, KEY_CATEGORY)};

    /* PyTorch writes no halves, so a category such as "kernel" is only a word here. */
    half.wanted = half.begins && host_describe(trace, role <= ROLE_QUEUE ? role : ROLE_PLAIN);

    struct text members = half.wanted ? buffer_text(&trace->members) : TEXT("");
    struct text stack = name_stack(trace, half.lane, phase >= 'a');
    char *stored = sorter_add(trace->halves, (struct sort_key){trace_instant(trace), 0},
                              sizeof half + stack.size + members.size);

    half.stack_size = (uint32_t)stack.size;
    memcpy(stored, &half, sizeof half);
    memcpy(stored + sizeof half, stack.data, stack.size);
    memcpy(stored + sizeof half + stack.size, members.data, members.size);
}

static void push(struct pairing *pairing, struct opening **top, const struct sorted_item *item,
                 int64_t number)
{
    const struct half *half = (const void *)item->bytes;
    struct text members = text_after(sorted_text(item), sizeof *half + half->stack_size);
    struct opening *opening = alloc_bytes(sizeof *opening + members.size);

    *opening = (struct opening){item->key.major, number, *half, *top, members.size};
    memcpy(opening->members, members.data, members.size);
    *top = opening;
    pairing->open_count++;
}

static void pop(struct pairing *pairing, struct opening **top, int64_t end, struct text more)
{
    struct opening *opening = *top;
    struct buffer *members = &pairing->trace->members;
    struct held held = {opening->start, end - opening->start, opening->half.lane, KIND_RANGE,
                        .needs_process = opening->half.needs_process};

    members->size = 0;
    buffer_add_bytes(members, opening->members, opening->size);
    buffer_add(members, more);
    if (opening->half.wanted)
        trace_hold(pairing->ranges, (struct sort_key){opening->number, 0}, held,
                   buffer_text(members));
    *top = opening->below;
    pairing->open_count--;
    free(opening);
}

static void take_half(struct pairing *pairing, const struct sorted_item *item, int64_t number)
{
    const struct half *half = (const void *)item->bytes;
    struct text name = {item->bytes + sizeof *half, half->stack_size};

    if (pairing->open_count == 0 && pairing->stacks.count > REMEMBERED_STACKS)
        intern_free(&pairing->stacks);

    uint32_t stack = intern_add(&pairing->stacks, 0, name);

    ALLOC_GROW(pairing->tops, pairing->top_capacity, stack + 1);

    struct opening **top = &pairing->tops[stack];

    if (half->begins)
        push(pairing, top, item, number);
    else if (*top)
        pop(pairing, top, item->key.major, TEXT(""));
    else
        pairing->trace->oddities[NEVER_BEGUN]++;
}

void halves_pair(struct trace *trace)
{
    struct pairing pairing = {trace, .ranges = sorter_new((size_t)trace->settings->memory / 8)};
    const struct sorted_item *item;

    for (int64_t number = 0; (item = sorter_next(trace->halves)); number++)
        take_half(&pairing, item, number);
    trace->oddities[NEVER_ENDED] = (int64_t)pairing.open_count;
    for (size_t i = 0; i < pairing.top_capacity; i++)
        while (pairing.tops[i])
            pop(&pairing, &pairing.tops[i], trace->last_ns, TEXT(",\"unclosed\":true"));

    /* Inner ranges end first, but of two with equal times the inner must come later. */
    while ((item = sorter_next(pairing.ranges))) {
        const struct held *range = (const void *)item->bytes;

        trace_hold(trace->events, order_of_range(range->start, range->dur), *range,
                   held_members(item));
    }
    sorter_free(pairing.ranges);
    intern_free(&pairing.stacks);
    free(pairing.tops);
}
