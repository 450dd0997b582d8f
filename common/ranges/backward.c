#include "ranges/backward.h"

#include <ctype.h>

#include "base/alloc.h"
#include "ranges/frame.h"

#define THREAD_KIND "autograd_thread"
#define NEVER INT64_MIN

enum {
    /* A recording can begin inside a node, whose kernels then precede the first node's range. */
    MOST_KERNELS_OF_A_NODE = 16,
    /* The thread that marks the steps, or else the main thread, is the likeliest caller. */
    TRAINER_WEIGHT = 8,
};

/* In these structures a thread is stored as its number plus one, and 0 is none. */
struct backward_stream {
    uint32_t leader; /* by a majority vote of the kernels since `served_ns` */
    int64_t lead;
    uint32_t caller;
    int64_t served_ns; /* the latest launch for the caller */
};

struct backward_process {
    struct backward_stream any_stream;
    uint32_t trainer;
    uint32_t in_backward; /* the latest to open a range that is named after the backward pass */
};

struct backward_thread {
    bool is_autograd, is_caller;
    uint32_t caller, stream; /* of its latest launch, each plus one */
    int64_t kernels, undecided;
    int64_t event_ns, kernel_ns, undecided_ns;          /* the latest of each */
    int64_t range_end, own_end, node_end, backward_end; /* `own_end` leaves out Python frames */
    bool works_alone; /* it has launched while no other thread was in a backward range */
};

static struct backward_process *process_of(const struct backward *backward, uint32_t thread)
{
    return &backward->processes[threads_process(&backward->ids, thread)];
}

static uint32_t find_thread(struct backward *backward, const struct record *record)
{
    uint32_t id = threads_find(&backward->ids, record);

    if (id < backward->thread_count)
        return id;
    ALLOC_GROW(backward->threads, backward->thread_capacity, id + 1);
    ALLOC_GROW(backward->processes, backward->process_capacity, backward->ids.processes.count);
    backward->thread_count = id + 1;

    struct backward_thread *thread = &backward->threads[id];
    struct backward_process *process = process_of(backward, id);

    thread->event_ns = thread->kernel_ns = thread->undecided_ns = NEVER;
    thread->range_end = thread->own_end = thread->node_end = thread->backward_end = NEVER;
    if (!process->trainer &&
        text_equal(record_text(record, FIELD_PID), record_text(record, FIELD_TID)))
        process->trainer = id + 1;
    return id;
}

static uint32_t find_stream(struct backward *backward, uint32_t thread, const struct record *work)
{
    uint32_t latest = backward->threads[thread].stream;
    uint32_t *known = model_memo_find(
        &backward->known, work, THREAD_FIELDS | FIELD_BIT(FIELD_DEVICE) | FIELD_BIT(FIELD_STREAM));

    if (*known != MEMO_NONE)
        return *known;
    if (latest &&
        text_equal(intern_text(&backward->stream_ids, latest - 1),
                   record_text(work, FIELD_STREAM)) &&
        text_equal(intern_text(&backward->devices, intern_scope(&backward->stream_ids, latest - 1)),
                   record_text(work, FIELD_DEVICE)))
        return *known = latest - 1;

    uint32_t device = intern_add(&backward->devices, threads_process(&backward->ids, thread),
                                 record_text(work, FIELD_DEVICE));
    uint32_t id = intern_add(&backward->stream_ids, device, record_text(work, FIELD_STREAM));

    ALLOC_GROW(backward->streams, backward->stream_capacity, id + 1);
    return *known = id;
}

static bool names_backward(struct text name)
{
    /* A search stops at each instance of its first letter, so the quicker one comes first. */
    return (text_find(name, TEXT("kward")) && text_find(name, TEXT("ackward"))) ||
           text_find(name, TEXT("BACKWARD"));
}

static bool is_backward_kernel(struct text name)
{
    return names_backward(name) || text_find(name, TEXT("bwd")) || text_find(name, TEXT("bn_bw")) ||
           text_find(name, TEXT("dgrad")) || text_find(name, TEXT("wgrad"));
}

static bool is_node(struct text name)
{
    return text_starts(name, TEXT("autograd::engine::")) ||
           text_starts(name, TEXT("torch::autograd::"));
}

/* Before PyTorch 1.10 a node has only its own name, such as ReluBackward1. */
static bool is_bare_node(struct text name)
{
    while (name.size && isdigit((unsigned char)name.data[name.size - 1]))
        name.size--;
    return text_ends(name, TEXT("Backward")) && !text_is(name, "Backward") &&
           !text_find(name, TEXT(" "));
}

/* What the name of a range says of it. */
enum { IS_FRAME = 1, IS_ATEN = 2, IS_NODE = 4, IS_BARE_NODE = 8, IS_STEP = 16, IS_BACKWARD = 32 };

static uint32_t traits_of(struct backward *backward, const struct record *range)
{
    uint32_t *traits =
        model_memo_find(&backward->known, range, FIELD_BIT(FIELD_DOMAIN) | FIELD_BIT(FIELD_NAME));

    if (*traits != MEMO_NONE)
        return *traits;

    struct text name = record_text(range, FIELD_NAME), frame;

    *traits = frame_name(range, &frame) ? IS_FRAME : 0;
    if (text_starts(name, TEXT("aten::")) && !text_is(name, "aten::backward"))
        return *traits |= IS_ATEN | (is_bare_node(name) ? IS_BARE_NODE : 0);
    return *traits |= (is_node(name) ? IS_NODE : 0) | (is_bare_node(name) ? IS_BARE_NODE : 0) |
                      (text_starts(name, TEXT("ProfilerStep#")) ? IS_STEP : 0) |
                      (names_backward(name) ? IS_BACKWARD : 0);
}

static void vote(struct backward_stream *stream, uint32_t thread, int64_t weight)
{
    stream->lead += stream->leader == thread + 1 ? weight : -weight;
    if (stream->lead < 0) {
        stream->leader = thread + 1;
        stream->lead = -stream->lead;
    }
}

/* A caller that still sleeps stays the caller, whatever other threads launch meanwhile. */
static uint32_t likeliest_on(const struct backward *backward, const struct backward_stream *stream,
                             int64_t now)
{
    if (!stream->caller || !stream->leader)
        return stream->caller ? stream->caller : stream->leader;

    const struct backward_thread *caller = &backward->threads[stream->caller - 1];
    bool left_its_ranges = caller->range_end > stream->served_ns && caller->range_end <= now;

    return caller->kernel_ns > stream->served_ns || left_its_ranges ? stream->leader
                                                                    : stream->caller;
}

static bool use_two_devices(const struct backward *backward, const struct backward_thread *a,
                            const struct backward_thread *b)
{
    return a->stream && b->stream &&
           intern_scope(&backward->stream_ids, a->stream - 1) !=
               intern_scope(&backward->stream_ids, b->stream - 1);
}

static uint32_t choose_caller(const struct backward *backward, uint32_t id, int64_t now)
{
    const struct backward_thread *threads = backward->threads, *autograd = &threads[id];
    const struct backward_process *process = process_of(backward, id);
    uint32_t named = process->in_backward, chosen = 0;

    if (autograd->stream)
        chosen = likeliest_on(backward, &backward->streams[autograd->stream - 1], now);
    chosen = chosen ? chosen : autograd->caller;
    chosen = chosen ? chosen : likeliest_on(backward, &process->any_stream, now);
    if (!chosen || threads[chosen - 1].is_autograd)
        chosen = process->trainer;

    if (named && threads[named - 1].backward_end > now) {
        const struct backward_thread *rival = chosen ? &threads[chosen - 1] : NULL;
        bool is_another_worker =
            rival &&
            (rival->backward_end > now ||
             (rival->range_end > now && use_two_devices(backward, &threads[named - 1], autograd)));

        chosen = is_another_worker ? chosen : named;
    }
    return chosen && !threads[chosen - 1].is_autograd ? chosen - 1 : NO_CALLER;
}

static bool may_be_autograd(const struct backward *backward, uint32_t id)
{
    return !backward->threads[id].is_caller && process_of(backward, id)->trainer != id + 1;
}

static void note_own_range(struct backward *backward, uint32_t id, uint32_t traits, int64_t end)
{
    struct backward_thread *thread = &backward->threads[id];

    if (traits & (IS_ATEN | IS_NODE))
        thread->node_end = number_max(thread->node_end, end);
    if (traits & IS_STEP)
        process_of(backward, id)->trainer = id + 1;
    if (traits & IS_BACKWARD && end > thread->backward_end) {
        thread->backward_end = end;
        process_of(backward, id)->in_backward = id + 1;
    }
}

static struct origin follow_range(struct backward *backward, const struct record *range)
{
    struct origin origin = {find_thread(backward, range), NO_CALLER};
    struct backward_thread *thread = &backward->threads[origin.thread];
    uint32_t traits = traits_of(backward, range);
    int64_t now = record_time(range, FIELD_TS), end = record_end(range);

    if (!thread->is_autograd && end > thread->own_end && !(traits & IS_FRAME)) {
        thread->is_autograd = origin.reveals =
            thread->own_end <= now && may_be_autograd(backward, origin.thread) &&
            ((traits & IS_NODE && thread->kernels <= MOST_KERNELS_OF_A_NODE) ||
             (traits & IS_BARE_NODE && thread->kernels == 0));
        thread->own_end = end;
    }
    thread->event_ns = now;
    thread->range_end = number_max(thread->range_end, end);
    if (thread->is_autograd)
        origin.caller = choose_caller(backward, origin.thread, now);
    else
        note_own_range(backward, origin.thread, traits, end);
    return origin;
}

/* For a launch outside any range, by a thread that has not shown what it is. */
static void judge_launch(struct backward *backward, const struct record *work,
                         struct origin *origin)
{
    struct backward_thread *thread = &backward->threads[origin->thread];
    int64_t now = record_time(work, FIELD_LAUNCH);
    uint32_t owner = likeliest_on(backward, &backward->streams[thread->stream - 1], now);
    const struct backward_thread *other =
        owner && owner != origin->thread + 1 ? &backward->threads[owner - 1] : NULL;
    bool is_kernel = kind_is_kernel(work->kind);

    thread->works_alone |= !other || other->backward_end <= now;
    if (!other || other->range_end <= now || other->is_autograd) {
        /* Once it has served a caller, it may do so on other streams too. */
        if (thread->caller && backward->threads[thread->caller - 1].backward_end > now)
            origin->caller = thread->caller - 1;
        thread->undecided = 0;
        return;
    }
    if (other->event_ns > thread->undecided_ns)
        thread->undecided = 0;
    origin->undecided_before = thread->undecided;
    thread->is_autograd = is_kernel && is_backward_kernel(record_text(work, FIELD_NAME));
    if (thread->is_autograd ||
        (other->backward_end > now && (thread->caller || (is_kernel && !thread->works_alone)))) {
        origin->caller = owner - 1;
        thread->undecided = 0;
    } else {
        origin->is_undecided = true;
        thread->undecided++;
        thread->undecided_ns = now;
    }
}

static struct origin follow_launch(struct backward *backward, const struct record *work)
{
    struct origin origin = {find_thread(backward, work), NO_CALLER};
    struct backward_thread *thread = &backward->threads[origin.thread];
    struct backward_process *process = process_of(backward, origin.thread);
    int64_t now = record_time(work, FIELD_LAUNCH);

    thread->stream = find_stream(backward, origin.thread, work) + 1;
    thread->event_ns = now;
    if (thread->is_autograd)
        origin.caller = choose_caller(backward, origin.thread, now);
    else if (thread->range_end <= now && may_be_autograd(backward, origin.thread))
        judge_launch(backward, work, &origin);

    struct backward_stream *stream = &backward->streams[thread->stream - 1];

    if (origin.caller != NO_CALLER) {
        thread->caller = origin.caller + 1;
        backward->threads[origin.caller].is_caller = true;
        *stream = process->any_stream =
            (struct backward_stream){.caller = thread->caller, .served_ns = now};
    } else if (kind_is_kernel(work->kind) && !thread->is_autograd && !origin.is_undecided) {
        int64_t weight = process->trainer == origin.thread + 1 ? TRAINER_WEIGHT : 1;

        thread->kernels++;
        thread->kernel_ns = now;
        vote(stream, origin.thread, weight);
        vote(&process->any_stream, origin.thread, weight);
    }
    return origin;
}

static bool declares_autograd(const struct record *record)
{
    if (record->kind == KIND_THREAD)
        return text_find(record_text(record, FIELD_NAME), TEXT("pt_autograd_"));
    return record->kind == KIND_UNKNOWN && text_is(record_text(record, FIELD_KIND), THREAD_KIND);
}

struct origin backward_follow(struct backward *backward, const struct record *record)
{
    if (record->kind == KIND_RANGE)
        return follow_range(backward, record);
    if (kind_is_gpu_work(record->kind) && record_has(record, FIELD_LAUNCH))
        return follow_launch(backward, record);

    struct origin origin = {.caller = NO_CALLER};

    if (kind_is_event(record->kind)) {
        origin.thread = find_thread(backward, record);
        if (kind_is_span(record->kind) && backward->threads[origin.thread].is_autograd)
            origin.caller = choose_caller(backward, origin.thread, record_time(record, FIELD_TS));
    } else if (declares_autograd(record)) {
        origin.thread = find_thread(backward, record);
        backward->threads[origin.thread].is_autograd |= may_be_autograd(backward, origin.thread);
    }
    return origin;
}

bool backward_may_enclose(const struct backward *backward, uint32_t thread, int64_t end)
{
    return !backward->threads[thread].is_autograd && end > backward->threads[thread].node_end;
}

const struct open_range *backward_call(const struct backward *backward, uint32_t caller,
                                       const struct nest *nest, int64_t now)
{
    return nest_outlasting(nest, number_max(now, backward->threads[caller].node_end));
}

void backward_write_thread(struct writer *writer, const struct record *range)
{
    const struct json *json = record_json(range);
    struct buffer line = {0};

    buffer_add(&line, TEXT("{\"kind\":\"" THREAD_KIND "\""));
    JSON_EACH_KEY (key, json) {
        if (json_string_is(key, "pid") || json_string_is(key, "tid") ||
            json_string_is(key, "track")) {
            buffer_add_char(&line, ',');
            buffer_add(&line, json_member_raw(key));
        }
    }
    buffer_add_char(&line, '}');
    writer_line(writer, buffer_text(&line));
    buffer_free(&line);
}

void backward_free(struct backward *backward)
{
    threads_free(&backward->ids);
    intern_free(&backward->devices);
    intern_free(&backward->stream_ids);
    free(backward->threads);
    free(backward->processes);
    free(backward->streams);
}
