#include "graph/host_points.h"

#define LOW_BITS(value, count) ((unsigned)(value) & ((1U << (count)) - 1))

static void add_silence(struct recording *recording, struct silence silence)
{
    struct sort_key ends[] = {{silence.start, SILENCE_BEGINS}, {silence.end, SILENCE_ENDS}};

    for (size_t i = 0; i < COUNT_OF(ends); i++)
        *(struct silence *)sorter_add(recording->silences, ends[i], sizeof silence) = silence;
}

static void end_pause(struct recording *recording, uint32_t id, int64_t now)
{
    struct host_thread *thread = &recording->threads[id];
    struct pause_item pause = {id, now};

    if (now - thread->pause_ns >= SILENCE_NS)
        *(struct pause_item *)sorter_add(recording->items, item_key(thread->pause_ns, ITEM_PAUSE),
                                         sizeof pause) = pause;
    thread->pause_ns = now;
}

static ALWAYS_INLINE void store(struct recording *recording, int64_t now, struct point_item point,
                                const struct call_target *target)
{
    struct points *points = &recording->points;
    struct host_thread *thread = &recording->threads[point.thread];
    uint64_t delay_ns = (uint64_t)now - (uint64_t)points->ns;
    uint32_t events_on = point.event == NO_ID ? 0 : point.event - thread->event;
    bool is_late = now < points->ns;

    thread->event += events_on;
    if (point.is_window || point.thread != points->thread || target || delay_ns >> DELAY_BITS ||
        point.follows_polls || point.depth >> DEPTH_BITS || events_on >> EVENT_BITS) {
        struct whole_point *whole =
            is_late ? sorter_add(recording->items, item_key(now, ITEM_POINT), sizeof *whole)
                    : bare_spool_add(&points->spool, sizeof *whole);

        *whole = (struct whole_point){
            {.is_whole = true}, now, point, target ? *target : (struct call_target){0}};
    } else {
        *(struct follower *)bare_spool_add(&points->spool, sizeof(struct follower)) =
            (struct follower){LOW_BITS(delay_ns, DELAY_BITS),
                              LOW_BITS(point.depth, DEPTH_BITS),
                              LOW_BITS(events_on, EVENT_BITS),
                              point.is_call,
                              point.has_work,
                              .name = point.name};
    }
    if (!is_late) {
        points->ns = now;
        points->thread = point.thread;
    }
}

/* Nothing lies inside a call, so the next point of its thread is its return. */
static ALWAYS_INLINE void add_point(struct recording *recording, int64_t now,
                                    struct point_item point, const struct call_target *target)
{
    struct host_thread *thread = &recording->threads[point.thread];
    bool blocks = call_role_blocks(point.role);

    if (!thread->has_points) {
        thread->latest_ns = -TIME_LIMIT;
        thread->pause_ns = now;
    }
    if (!thread->in_call && now - thread->latest_ns >= SILENCE_NS)
        add_silence(recording, (struct silence){thread->latest_ns, now, point.thread,
                                                thread->has_opened && point.name == NO_ID});
    if (blocks || thread->in_blocking_call || point.has_work || point.role == CALL_LAUNCH)
        end_pause(recording, point.thread, now);
    point.follows_polls = thread->polls >= 2;
    thread->polls = 0;
    thread->has_points = true;
    thread->latest_ns = now;
    thread->has_opened = point.name != NO_ID;
    thread->in_call = point.is_call;
    thread->in_blocking_call = blocks;
    point.depth = (uint32_t)thread->nest.depth;
    store(recording, now, point, target);
}

static inline void close_until(struct recording *recording, uint32_t id, int64_t now)
{
    struct nest *nest = &recording->threads[id].nest;

    for (const struct open_range *ended; (ended = nest_pop_ended(nest, now));)
        add_point(recording, ended->end, (struct point_item){id, .name = NO_ID, NO_ID}, NULL);
}

void host_points_open(struct recording *recording, int64_t start, struct point_item *span,
                      const struct call_target *target)
{
    struct nest *nest = &recording->threads[span->thread].nest;

    close_until(recording, span->thread, start);
    if (span->role == CALL_POLL) {
        recording->threads[span->thread].polls++;
        return;
    }
    span->is_window = recording->spans[span->name].is_window;
    nest_parent(nest, start, span->end);
    nest_push(nest, (struct open_range){span->end});
    add_point(recording, start, *span, target);
}

void host_points_finish(struct recording *recording)
{
    for (uint32_t id = 0; id < recording->thread_count; id++) {
        struct host_thread *thread = &recording->threads[id];

        close_until(recording, id, TIME_LIMIT);
        if (!thread->has_points)
            continue;
        end_pause(recording, id, thread->latest_ns);
        add_silence(recording, (struct silence){thread->latest_ns, TIME_LIMIT, id});
    }
}
