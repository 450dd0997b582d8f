#include "lost_events.h"

#define ENDED_EARLY "a process that is killed, or outlives the capture, can lose its last events"

/*
 * Only these messages affect the events that are decoded. Their severity is ignored, since a sound
 * recording has warnings too. The text of a message is never copied, since it can hold a path.
 */
static const struct {
    const char *phrase, *admission, *explanation;
} messages[] = {
    {"Not all NVTX events might have been collected",
     "not all NVTX events might have been collected", ENDED_EARLY},
    {"Not all CUDA events might have been collected",
     "not all CUDA events might have been collected", ENDED_EARLY},
    {"Some CUPTI events might be missing", "some CUDA events might be missing",
     "its buffers were full or not flushed, so record a shorter run and let it end by itself"},
    {"incomplete CUPTI events dropped", "it dropped incomplete CUDA events",
     "the capture stopped while GPU work was under way"},
};

/* The processes for which the recorder gave one of the messages. */
struct loss {
    struct intmap processes;
    int64_t with_events, first_with_events;
};

enum { WHOLE_RECORDING = 0 };

struct losses {
    struct intmap *active; /* the processes that have events */
    struct loss of[COUNT_OF(messages)];
};

static void visit_diagnostic(void *context, const struct sql_row *row)
{
    struct losses *losses = context;

    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        if (!text_find(sql_text(row, 0), text_of(messages[i].phrase)))
            continue;

        struct loss *loss = &losses->of[i];
        int64_t id = sql_int_or(row, 1, WHOLE_RECORDING);
        int64_t process = pid_of(id) ? process_of(id) : WHOLE_RECORDING;
        bool has_events = process == WHOLE_RECORDING || losses->active->count == 0 ||
                          intmap_find(losses->active, (uint64_t)process);

        /* A process counts once, however often it got the message. */
        if (++*intmap_add(&loss->processes, (uint64_t)process) == 1 && has_events &&
            loss->with_events++ == 0)
            loss->first_with_events = process;
    }
}

static void write_loss(const struct loss *loss, size_t message, struct writer *writer)
{
    int64_t others = (int64_t)loss->processes.count - loss->with_events;
    struct buffer where = {0};

    if (intmap_find(&loss->processes, WHOLE_RECORDING))
        buffer_add_string(&where, "this run");
    else if (loss->with_events == 1)
        buffer_printf(&where, "process %d", pid_of(loss->first_with_events));
    else
        buffer_printf(&where, "%lld processes", (long long)loss->with_events);

    /* Launchers get the message too, though they had nothing to lose. */
    if (loss->with_events > 0)
        writer_warning(writer, "lost_events",
                       "nsys says of %s that %s, so counts and times may be too low; %s",
                       buffer_string(&where), messages[message].admission,
                       messages[message].explanation);
    else if (others > 0)
        writer_info(writer, "lost_events_elsewhere",
                    "nsys says that %s, but only of %lld process%s with no events here",
                    messages[message].admission, (long long)others, others == 1 ? "" : "es");
    buffer_free(&where);
}

void lost_events_write_notes(const struct nvtx *nvtx, struct intmap *active, struct writer *writer)
{
    struct losses losses = {active};

    for (uint32_t i = 0; i < nvtx->lanes.numbers.count; i++)
        intmap_add(active, (uint64_t)process_of(id_at(&nvtx->lanes.numbers, i)));
    DATABASE_SCAN(nvtx->database, "DIAGNOSTIC_EVENT", visit_diagnostic, &losses, "text",
                  "globalPid");
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        write_loss(&losses.of[i], i, writer);
        intmap_free(&losses.of[i].processes);
    }
}
