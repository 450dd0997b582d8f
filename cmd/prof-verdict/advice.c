#include "advice.h"

/* These do little more than read and write their operands. */
static bool is_fusable(struct text class)
{
    return text_is(class, "elementwise") || text_is(class, "copy") ||
           text_is(class, "activation") || text_is(class, "softmax");
}

static void advise_on_kernels(struct draft *draft)
{
    const struct ranking *classes = &draft->facts->classes;

    for (size_t i = 0; i < classes->count; i++) {
        struct text name = buffer_text(&classes->leaders[i].name);

        if (text_is(name, "graph")) {
            say(draft, "Record the graphs node by node, to see which kernels take the time.");
            return;
        }
        if (text_is(name, "other"))
            break;
        if (text_is(name, "collective") || text_is(name, "memcpy") || text_is(name, "memset"))
            continue;
        say(draft, is_fusable(name) ? "Fuse the " : "Speed up the ");
        say_name(draft, name);
        say(draft, is_fusable(name) ? " kernels with their neighbours." : " kernels.");
        return;
    }
    say(draft, "Speed up the largest kernels.");
}

static void advise_on_host(struct draft *draft)
{
    const struct facts *facts = draft->facts;
    const struct entry *range =
        facts_holder(facts)->ns ? facts_holder(facts) : &facts->idle_ranges.leaders[0];

    if (share_of(range->ns, facts->idle_ranges.total_ns) < 0.25) {
        say(draft, "Mark the host's work with ranges, to see what it does in its stalls.");
        return;
    }
    say(draft, "Shorten what the host does in ");
    say_range(draft, range);
    say(draft, ", or overlap it with the GPU's work.");
}

static void advise_on_copies(struct draft *draft)
{
    struct text largest = buffer_text(&draft->facts->copies.leaders[0].name);

    buffer_printf(draft->text, "%s, or overlap the copies with kernels on another stream.",
                  text_find(largest, TEXT("Pageable")) ? "Pin the host's memory" : "Copy less");
}

static void advise_on(struct draft *draft, enum limit limit)
{
    const struct cause *queued = &draft->facts->queued;

    if (limit == LIMIT_KERNELS)
        advise_on_kernels(draft);
    else if (limit == LIMIT_HOST)
        advise_on_host(draft);
    else if (limit == LIMIT_COPIES)
        advise_on_copies(draft);
    else if (limit == LIMIT_COMMUNICATION)
        say(draft, "Overlap the collectives with compute, and compare the ranks: a collective "
                   "also waits for the slowest.");
    else if (limit == LIMIT_QUEUE && share_of(queued->stall_ns, queued->idle_ns) > 0.5)
        say(draft, "Find what holds up the queue, which this recording does not show: a slow "
                   "launch call, work that was not recorded, or another process.");
    else if (limit == LIMIT_LAUNCHES || limit == LIMIT_QUEUE)
        say(draft, "Launch less often: capture a graph, fuse kernels or enlarge the batch.");
    else if (limit == LIMIT_UNRECORDED)
        say(draft, "Record the runtime's calls too, to see why the GPU is idle.");
}

void say_advice(struct draft *draft)
{
    struct diagnosis diagnosis = draft->diagnosis;

    advise_on(draft, diagnosis.first.limit);
    if (diagnosis.first.limit == LIMIT_NO_GPU || !is_a_limit(draft, diagnosis.second.limit))
        return;

    size_t first_size = draft->text->size;

    say(draft, " ");
    advise_on(draft, diagnosis.second.limit);

    struct text all = buffer_text(draft->text);

    if (text_equal(text_after(all, first_size + 1), (struct text){all.data, first_size}))
        draft->text->size = first_size;
}
