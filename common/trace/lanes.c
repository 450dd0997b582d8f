#include "trace/lanes.h"

#include "base/alloc.h"

void lanes_format_id(struct buffer *out, struct text id)
{
    int64_t number;
    char plain[NUMBER_SIZE];

    if (number_parse_int(id, &number) &&
        text_equal(id, (struct text){plain, number_format_int(plain, number)}))
        json_add_int(out, number);
    else
        json_add_string(out, id);
}

/* The members of a new process or thread. An id that the trace leaves out is left out. */
static struct text make_members(struct lanes *lanes, struct text front, const char *key,
                                struct text id)
{
    lanes->members.size = 0;
    buffer_add(&lanes->members, front);
    if (id.size) {
        buffer_printf(&lanes->members, ",\"%s\":", key);
        lanes_format_id(&lanes->members, id);
    }
    return arena_copy(&lanes->text, buffer_text(&lanes->members));
}

static uint32_t add_thread(struct lanes *lanes, uint32_t pid, struct text tid)
{
    uint32_t lane = intern_add(&lanes->tids, pid, tid);

    ALLOC_GROW(lanes->processes, lanes->process_capacity, pid + 1);
    ALLOC_GROW(lanes->threads, lanes->thread_capacity, lane + 1);

    struct process_or_thread *process = &lanes->processes[pid], *thread = &lanes->threads[lane];

    if (!process->members.data)
        process->members = make_members(lanes, TEXT(""), "pid", intern_text(&lanes->pids, pid));
    if (!thread->members.data)
        thread->members =
            make_members(lanes, process->members, "tid", intern_text(&lanes->tids, lane));
    return lanes->latest = lane;
}

uint32_t lanes_add(struct lanes *lanes, struct text pid, struct text tid)
{
    return add_thread(lanes, intern_add(&lanes->pids, 0, pid), tid);
}

static uint32_t look_up(struct lanes *lanes, const struct trace_event *event)
{
    if (lanes->tids.count > 0 &&
        text_equal(event_raw(event, KEY_TID), lanes_tid(lanes, lanes->latest)) &&
        text_equal(event_raw(event, KEY_PID), lanes_pid(lanes, lanes->latest)))
        return lanes->latest;

    uint32_t pid = intern_add(&lanes->pids, 0, event_text(event, KEY_PID, &lanes->scratch));

    return add_thread(lanes, pid, event_text(event, KEY_TID, &lanes->scratch));
}

uint32_t lanes_find(struct lanes *lanes, const struct trace_event *event)
{
    if (!event->memos[MEMO_LANE])
        event->memos[MEMO_LANE] = look_up(lanes, event) + 1;
    return event->memos[MEMO_LANE] - 1;
}

void lanes_take_metadata(struct lanes *lanes, const struct trace_event *event)
{
    struct text what = event_raw(event, KEY_NAME);
    bool of_thread = text_take(&what, TEXT("thread_"));

    if (!of_thread && !text_take(&what, TEXT("process_")))
        return;

    uint32_t lane = lanes_find(lanes, event);
    struct process_or_thread *party =
        of_thread ? &lanes->threads[lane] : lanes_process(lanes, lane);

    if (text_is(what, "name") && event_find(event, ARG_NAME))
        party->name = arena_copy(&lanes->text, event_text(event, ARG_NAME, &lanes->scratch));
    else if (text_is(what, "sort_index"))
        party->is_sorted = number_parse_int(event_raw(event, ARG_SORT_INDEX), &party->sort_index);
}

static void introduce(struct process_or_thread *party, enum kind kind, struct text more,
                      struct writer *writer)
{
    if (party->name.size && !party->written) {
        writer_start(writer, kind);
        writer_members(writer, party->members);
        writer_text(writer, "name", party->name);
        writer_members(writer, more);
        writer_finish(writer);
    }
    party->written = true;
}

void lanes_introduce(struct lanes *lanes, uint32_t lane, struct text more, struct writer *writer)
{
    introduce(lanes_process(lanes, lane), KIND_PROCESS, more, writer);
    introduce(&lanes->threads[lane], KIND_THREAD, more, writer);
}

void lanes_free(struct lanes *lanes)
{
    intern_free(&lanes->pids);
    intern_free(&lanes->tids);
    arena_free(&lanes->text);
    buffer_free(&lanes->scratch);
    buffer_free(&lanes->members);
    free(lanes->processes);
    free(lanes->threads);
}
