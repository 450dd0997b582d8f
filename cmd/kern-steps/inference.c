#include "inference.h"

#include "iterations.h"
#include "stream/call_role.h"
#include "text/words.h"

void inference_init(struct inference *inference, size_t memory)
{
    *inference =
        (struct inference){.memory = memory, .events = sorter_new(memory), .start_ns = TIME_LIMIT};
    history_init(&inference->first, memory);
}

static void add_event(struct inference *inference, uint32_t process, const struct event *event,
                      const char *name, const struct record *origin)
{
    if (process == 0) {
        history_add(&inference->first, event, name, origin);
        return;
    }

    struct sort_key key = {process};
    struct event *added = sorter_add(inference->events, key, sizeof *event + event->name_size);

    *added = *event;
    memcpy(added + 1, name, event->name_size);
}

static uint32_t hash_device(struct inference *inference, const struct record *work)
{
    uint32_t *hash = model_memo_find(&inference->devices, work, FIELD_BIT(FIELD_DEVICE));

    if (*hash == MEMO_NONE)
        *hash = intern_hash(0, record_text(work, FIELD_DEVICE));
    return *hash;
}

/* Start times serve only until the first launch, since they are not in the order of launches. */
static void add_work(struct inference *inference, const struct record *work, uint32_t process,
                     const struct reading *reading)
{
    bool is_launched = record_has(work, FIELD_LAUNCH), is_kernel = kind_is_kernel(work->kind);
    uint32_t device = hash_device(inference, work);
    int64_t ts_ns = record_time(work, is_launched ? FIELD_LAUNCH : FIELD_TS);
    int64_t call_ns = is_launched ? record_time(work, FIELD_CALL_NS) : 0;

    inference->all_kernels += is_kernel;
    if (is_launched && !inference->has_launches)
        history_drop_unlaunched(&inference->first, inference->memory);
    inference->has_launches |= is_launched;
    if (!is_launched && (inference->has_launches || !record_has(work, FIELD_TS)))
        return;

    struct event event = {
        ts_ns,
        ts_ns + number_max(number_min(call_ns, TIME_LIMIT - ts_ns), 1),
        reading->hash ^ device,
        .type = is_kernel ? EVENT_KERNEL : EVENT_COPY,
        .hint = (uint8_t)(reading->hint == HINT_ITERATION ? HINT_NONE : reading->hint),
        .device = (uint8_t)device,
        .is_unlaunched = !is_launched};

    if (work->kind == KIND_GRAPH)
        event.hint = HINT_HOST;
    add_event(inference, process, &event, "", work);
}

void inference_add(struct inference *inference, struct steps *steps, const struct record *record,
                   const struct reading *reading)
{
    struct sort_key order;
    struct text name = record_text(record, FIELD_NAME);
    struct event event = {record_time(record, FIELD_TS), record_end(record)};

    if (record_order(record, &order))
        inference->start_ns = number_min(inference->start_ns, order.major);
    if (kind_is_gpu_work(record->kind)) {
        add_work(inference, record, steps_process(steps, record), reading);
    } else if (record->kind == KIND_CALL) {
        enum call_role role = call_role_named(record_text(record, FIELD_ROLE));

        event.type = EVENT_WAIT;
        if (call_role_blocks(role) && role != CALL_FREE)
            add_event(inference, steps_process(steps, record), &event, "", record);
    } else if (reading && name.size <= UINT8_MAX) {
        event.type = EVENT_RANGE;
        event.hash = reading->hash_without_digits;
        event.hint = (uint8_t)reading->hint;
        event.name_size = (uint8_t)name.size;
        add_event(inference, steps_process(steps, record), &event, name.data, record);
    }
}

static void search_history(struct inference *inference, struct history *history, uint32_t process)
{
    if (history->count == 0)
        return;
    history->start_ns = inference->start_ns;

    struct period *periods = periods_measure(history);
    struct loop loop = iterations_find(history, periods);

    if (loop.turns > 0) {
        boundaries_place(history, periods, &loop, process, inference->iterations);
        inference->process_count++;
        inference->step_count += loop.turns;
        inference->step_kernels += loop.kernels;
    }
    loop_free(&loop);
    free(periods);
}

bool inference_run(struct inference *inference)
{
    inference->iterations = sorter_new(inference->memory);
    search_history(inference, &inference->first, 0);
    history_free(&inference->first);
    for (const struct sorted_item *item = sorter_next(inference->events); item;) {
        uint32_t process = (uint32_t)item->key.major;
        struct history history;

        history_init(&history, inference->memory);
        for (; item && item->key.major == process; item = sorter_next(inference->events)) {
            const struct event *event = (const void *)item->bytes;

            if (!event->is_unlaunched || !inference->has_launches)
                history_add(&history, event, (const char *)(event + 1), NULL);
        }
        search_history(inference, &history, process);
        history_free(&history);
    }
    sorter_free(inference->events);
    inference->events = NULL;
    inference->next = sorter_next(inference->iterations);
    return inference->step_count > 0;
}

void inference_mark_until(struct inference *inference, struct steps *steps, int64_t ts_ns)
{
    for (const struct sorted_item *item; (item = inference->next) && item->key.major <= ts_ns;) {
        const struct iteration *iteration = (const void *)item->bytes;

        steps_infer(steps, iteration->process, item->key.major, iteration->dur_ns,
                    (struct text){iteration->name, iteration->name_size});
        inference->next = sorter_next(inference->iterations);
    }
}

void inference_write_note(const struct inference *inference, struct writer *writer)
{
    int64_t each = (inference->step_kernels + inference->step_count / 2) / inference->step_count;
    char processes[sizeof(struct words) + sizeof " in  processes"] = "";

    if (inference->process_count > 1)
        snprintf(processes, sizeof processes, " in %s processes",
                 words_count((double)inference->process_count).text);
    writer_info(writer, "inferred_steps",
                "no steps are marked, so they were inferred from repetition: %s steps%s of %s%s "
                "kernel%s each, which hold %s of all kernels; --step names ranges to use instead",
                words_count((double)inference->step_count).text, processes,
                each * inference->step_count == inference->step_kernels ? "" : "about ",
                words_count((double)each).text, number_plural(each),
                words_share((double)inference->step_kernels / (double)inference->all_kernels).text);
}

void inference_free(struct inference *inference)
{
    if (inference->events) {
        history_free(&inference->first);
        sorter_free(inference->events);
    }
    if (inference->iterations)
        sorter_free(inference->iterations);
    *inference = (struct inference){0};
}
