#include "graph/handovers.h"

#include "graph/host_points.h"
#include "graph/recent.h"

/* A handover takes at most this, and at most half of either silence. */
enum { HANDOVER_NS = 300 * MICROSECOND };

/* Threads run side by side if both are active for this part of the less active one's time. */
enum { OF_ACTIVE = 10 };

/* One thread feeds another that wakes this soon after it, this often, and nearly always so. */
enum { FEEDING_NS = 100 * MICROSECOND, FEEDINGS = 4 };

struct search {
    struct recording *recording;
    struct silence *latest;    /* by thread */
    int64_t *active_ns;        /* by thread */
    struct recent *threads;    /* by process */
    struct intmap together_ns; /* by pair, the lower thread first */
    struct intmap votes;       /* by pair: the wakings that fit, less those that do not */
    struct intmap feedings;    /* by pair: the wakings that are that soon, less thrice the others */
    struct spool candidates;
};

struct candidate {
    int64_t ns;
    struct handover_item item;
    bool is_fed;
};

static uint64_t pair_of(struct handover_item item)
{
    return (uint64_t)item.thread << 32 | item.other;
}

static uint64_t unordered_pair(uint32_t a, uint32_t b)
{
    return pair_of(a < b ? (struct handover_item){a, b} : (struct handover_item){b, a});
}

static void fall_silent(struct search *search, const struct silence *own)
{
    struct recent *threads = &search->threads[search->recording->threads[own->thread].process];
    struct silence *latest = &search->latest[own->thread];

    for (size_t i = 0; own->start > -TIME_LIMIT && i < threads->count; i++) {
        const struct silence *other = &search->latest[threads->ids[i]];
        int64_t ns = own->start - number_max(latest->end, other->end);

        if (other == latest)
            search->active_ns[own->thread] += ns;
        else if (ns > 0)
            *intmap_add(&search->together_ns, unordered_pair(own->thread, other->thread)) += ns;
    }
    *latest = *own;
    recent_use(threads, own->thread);
}

static bool stopped_within(const struct silence *other, const struct silence *own)
{
    return other->start > own->start && other->end > own->end;
}

/* Two threads that each fill a span of their own, such as loading data, are both at work. */
static bool stopped_just_now(const struct silence *other, const struct silence *own)
{
    int64_t own_ns = own->end - own->start, other_ns = other->end - other->start;
    int64_t delay_ns = own->end - other->start;

    return stopped_within(other, own) && !(own->fills_span && other->fills_span) &&
           delay_ns <= number_min(number_min(own_ns, other_ns) / 2, HANDOVER_NS);
}

/* A thread that joins several others wakes soon after the last of them only. */
static void wake(struct search *search, const struct silence *own)
{
    const struct recent *threads =
        &search->threads[search->recording->threads[own->thread].process];
    bool is_prompt = false;

    for (size_t i = 0; i < threads->count; i++)
        is_prompt |= threads->ids[i] != own->thread &&
                     search->recording->threads[threads->ids[i]].is_in_graph &&
                     stopped_just_now(&search->latest[threads->ids[i]], own);
    for (size_t i = 0; i < threads->count; i++) {
        const struct silence *other = &search->latest[threads->ids[i]];
        bool has_stopped = stopped_within(other, own);
        struct candidate candidate = {own->end,
                                      {own->thread, other->thread},
                                      has_stopped && own->end - other->start <= FEEDING_NS};

        if (other->thread == own->thread || (!has_stopped && other->end > own->end))
            continue;
        *intmap_add(&search->votes, pair_of(candidate.item)) += has_stopped && is_prompt ? 1 : -1;
        *intmap_add(&search->feedings, pair_of(candidate.item)) += candidate.is_fed ? 1 : -3;
        if (has_stopped)
            memcpy(spool_add(&search->candidates, sizeof candidate), &candidate, sizeof candidate);
    }
}

static bool follows(const struct search *search, uint32_t thread, uint32_t other)
{
    const int64_t *votes =
        intmap_find(&search->votes, pair_of((struct handover_item){thread, other}));

    return votes && *votes > 0;
}

static bool take_turns(const struct search *search, struct handover_item pair)
{
    const struct host_thread *threads = search->recording->threads;
    const int64_t *together_ns =
        intmap_find(&search->together_ns, unordered_pair(pair.thread, pair.other));
    int64_t active_ns = number_min(search->active_ns[pair.thread], search->active_ns[pair.other]);

    if (threads[pair.thread].caller == pair.other || threads[pair.other].caller == pair.thread)
        return true;
    return follows(search, pair.thread, pair.other) && follows(search, pair.other, pair.thread) &&
           (!together_ns || *together_ns <= active_ns / OF_ACTIVE);
}

void handovers_find(struct recording *recording)
{
    struct search search = {recording, alloc_zeroed(recording->thread_count, sizeof *search.latest),
                            alloc_zeroed(recording->thread_count, sizeof *search.active_ns),
                            alloc_zeroed(recording->process_count, sizeof *search.threads)};

    spool_init(&search.candidates, recording->memory);
    for (const struct sorted_item *item; (item = sorter_next(recording->silences));) {
        const struct silence *silence = (const void *)item->bytes;

        if (item->key.minor == SILENCE_BEGINS)
            fall_silent(&search, silence);
        else if (silence->end < TIME_LIMIT && recording->threads[silence->thread].is_in_graph)
            wake(&search, silence);
    }
    spool_rewind(&search.candidates);
    for (const struct spool_item *item; (item = spool_next(&search.candidates));) {
        const struct candidate *found = (const void *)item->bytes;
        struct handover_item pair = found->item;
        bool is_fed = found->is_fed && *intmap_find(&search.feedings, pair_of(pair)) >= FEEDINGS;

        if (!is_fed && !take_turns(&search, pair))
            continue;
        recording->threads[pair.other].is_in_graph = recording->threads[pair.thread].has_handovers =
            true;
        *(struct handover_item *)sorter_add(recording->items, item_key(found->ns, ITEM_HANDOVER),
                                            sizeof pair) = pair;
    }
    spool_free(&search.candidates);
    intmap_free(&search.votes);
    intmap_free(&search.feedings);
    intmap_free(&search.together_ns);
    free(search.latest);
    free(search.active_ns);
    free(search.threads);
}
