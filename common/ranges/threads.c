#include "ranges/threads.h"

static bool has_plain_ids(const struct record *event)
{
    uint64_t ids = FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_TID);

    return (event->present & (ids | FIELD_BIT(FIELD_TRACK))) == ids &&
           event->values[FIELD_PID].is_integer && event->values[FIELD_TID].is_integer;
}

uint32_t threads_look_up(struct threads *threads, const struct record *event)
{
    bool plain = has_plain_ids(event);

    if (plain && threads->latest.known && event->values[FIELD_TID].integer == threads->latest.tid &&
        event->values[FIELD_PID].integer == threads->latest.pid)
        return threads->latest.thread;

    uint32_t track = intern_add(&threads->tracks, 0, record_text(event, FIELD_TRACK));
    uint32_t process = intern_add(&threads->processes, track, record_text(event, FIELD_PID));
    uint32_t thread = intern_add(&threads->threads, process, record_text(event, FIELD_TID));

    if (plain) {
        threads->latest.known = true;
        threads->latest.pid = event->values[FIELD_PID].integer;
        threads->latest.tid = event->values[FIELD_TID].integer;
        threads->latest.thread = thread;
    }
    return thread;
}

void threads_free(struct threads *threads)
{
    intern_free(&threads->tracks);
    intern_free(&threads->processes);
    intern_free(&threads->threads);
}
