#include "run.h"

#include "ranges/frame.h"

enum {
    STRING_LIMIT = 4 * BUCKET_LIMIT,
    STRING_BYTES_LIMIT = 8 << 20,
    MEMORY_SHARES = 32, /* Each side has a dozen sorters and spools, and its buckets. */
    PATH_SHARES = 8,
    NO_KERNEL_YET = -1,
    NUMBERED_CALLS = 1 << 14,
};

/* The note on a piece of work, until its overlap is known. */
struct pending {
    int64_t step;
    uint32_t buckets[BUCKETING_COUNT], phase, worker;
    bool adds_to_call;
};

/* The longer note on the first kernel of an operator call, and on the copies after it. */
struct pending_call {
    struct pending work;
    uint32_t bucket; /* of the first kernel */
    int64_t copy_ns;
    struct cost cost;
};

/* More of its work may come, since calls nest, and those of several threads alternate. */
struct numbered_call {
    int64_t number;
    int64_t replay_ns; /* the launch of its graph, since each replay repeats the call; or 0 */
    int64_t copy_ns;   /* before its first kernel */
    uint32_t bucket;   /* of its first kernel */
};

#define TRAITS_BEFORE(trait) (TRAIT_BIT(trait) - 1)

static const uint32_t bucketing_traits[BUCKETING_COUNT] = {
    [BY_KERNEL] = TRAITS_BEFORE(TRAIT_BY) & ~TRAIT_BIT(TRAIT_LAYER),
    [BY_LAYER] = TRAIT_BIT(TRAIT_SCOPE) | TRAIT_BIT(TRAIT_ROLE) | TRAIT_BIT(TRAIT_LAYER),
    [BY_FIELDS] = TRAITS_BEFORE(TRAIT_COUNT) & ~TRAIT_BIT(TRAIT_LAYER) & ~TRAIT_BIT(TRAIT_STACK),
};

static const enum field trait_fields[TRAIT_BY] = {
    [TRAIT_LAYER] = FIELD_LAYER,           [TRAIT_NAME] = FIELD_NAME,
    [TRAIT_COLLECTIVE] = FIELD_COLLECTIVE, [TRAIT_OP] = FIELD_OP,
    [TRAIT_RANGE] = FIELD_RANGE,           [TRAIT_SHAPE] = FIELD_SHAPE,
    [TRAIT_SHAPE_OF] = FIELD_SHAPE_OF,     [TRAIT_TYPES] = FIELD_TYPES,
    [TRAIT_STACK] = FIELD_STACK,           [TRAIT_GRID] = FIELD_GRID,
    [TRAIT_BLOCK] = FIELD_BLOCK,           [TRAIT_STRIDES] = FIELD_STRIDES,
};

void run_init(struct run *run, struct sides *sides, size_t side, const struct diff_options *options,
              const struct list *by)
{
    size_t memory = (size_t)(options->memory ? options->memory : DEFAULT_MEMORY) / MEMORY_SHARES;

    *run = (struct run){&sides->of[side], sides, .phase = (enum phase)options->phase, .by = by};
    intern_add(&run->strings, JSON_NULL, TEXT(""));
    intern_add(&run->strings, JSON_STRING, TEXT("(others)"));
    for (size_t i = 0; i < by->count; i++)
        run->by_fields[i] = field_named(text_of(by->items[i]));
    for (size_t i = 0; i < BUCKETING_COUNT; i++)
        buckets_init(&run->buckets[i], bucketing_traits[i], memory);
    gpu_time_init(&run->busy, memory);
    step_path_init(&run->critical, run->phase, PATH_SHARES * memory);
    run->steps.parts = sorter_new(memory);
    run->numbered_calls = alloc_zeroed(NUMBERED_CALLS, sizeof *run->numbered_calls);
    for (size_t i = 0; i < NUMBERED_CALLS; i++)
        run->numbered_calls[i].bucket = (uint32_t)NO_KERNEL_YET;
    overlaps_init(&run->overlaps, ACROSS_STREAMS, 2 * memory);
}

static uint32_t string_id(struct run *run, enum trait trait, enum json_type type, struct text text)
{
    struct intern *strings = &run->strings;

    if (trait < TRAIT_NAME ||
        (strings->count < STRING_LIMIT && strings->strings.size < STRING_BYTES_LIMIT))
        return intern_add(strings, type, text);

    uint32_t id = intern_find(strings, type, text);

    run->overflowed |= id == INTERN_NONE;
    return id == INTERN_NONE ? STRING_OTHERS : id;
}

static struct run_thread *thread_of(struct run *run, const struct record *event)
{
    uint32_t thread = threads_find(&run->threads, event);

    ALLOC_GROW(run->open, run->open_capacity, thread + 1);
    return &run->open[thread];
}

static uint32_t stack_id(struct run *run, const struct record *work)
{
    if (!run->has_frames || !record_has(work, FIELD_LAUNCH))
        return STRING_ABSENT;

    struct text_nest *stack = &thread_of(run, work)->stack;
    struct text path = text_nest_all(stack, record_time(work, FIELD_LAUNCH));

    if (path.size == 0)
        return STRING_ABSENT;

    uint32_t *id = &stack->nest.ranges[stack->nest.depth - 1].thread;

    if (*id == STRING_ABSENT)
        *id = string_id(run, TRAIT_STACK, JSON_STRING, path);
    return *id;
}

static uint32_t field_id(struct run *run, enum trait trait, const struct record *work,
                         enum field field)
{
    const struct value *value = &work->values[field];

    if (record_has(work, field)) {
        uint32_t unshared = MEMO_NONE;
        uint32_t *id = trait < TRAIT_BY
                           ? model_memo_find(&run->known[trait], work, FIELD_BIT(field))
                           : &unshared;

        if (*id == MEMO_NONE)
            *id = string_id(run, trait, value->type, value->text);
        return *id;
    }
    if (field == FIELD_STACK && record_has(work, FIELD_SCOPE))
        return field_id(run, trait, work, FIELD_SCOPE);
    return field == FIELD_STACK ? stack_id(run, work) : STRING_ABSENT;
}

static uint32_t by_id(struct run *run, const struct record *work, size_t index)
{
    if (run->by_fields[index] == FIELD_OP)
        return STRING_ABSENT; /* TRAIT_OP serves, since it can fall back on the range. */
    if (run->by_fields[index] != FIELD_UNKNOWN)
        return field_id(run, TRAIT_BY, work, run->by_fields[index]);

    const struct json *value = json_member(record_json(work), run->by->items[index]);

    if (!value || value->type == JSON_NULL)
        return STRING_ABSENT;
    return string_id(run, TRAIT_BY, value->type, json_text(value, &run->scratch));
}

static enum graph_role graph_role_of(const struct record *work)
{
    if (record_has(work, FIELD_SCOPE)) /* It names its operator, however it was launched. */
        return EAGER;
    if (record_has(work, FIELD_CAPTURED) &&
        (record_has(work, FIELD_OP) || record_has(work, FIELD_SHAPE_OF)))
        return CAPTURED;
    return work->kind == KIND_GRAPH || text_is(record_text(work, FIELD_GRAPH), "true") ? REPLAYED
                                                                                       : EAGER;
}

static struct traits traits_of(struct run *run, const struct record *work)
{
    bool is_copy = kind_is_copy(work->kind);
    struct text class = is_copy || !record_has(work, FIELD_CLASS) ? kind_names[work->kind]
                                                                  : record_text(work, FIELD_CLASS);
    struct traits traits = {{
        [TRAIT_SCOPE] = scope_of(work, run->phase),
        [TRAIT_ROLE] = is_copy ? ROLE_COPY : ROLE_KERNEL,
        [TRAIT_GRAPH] = graph_role_of(work),
        [TRAIT_CLASS] = string_id(run, TRAIT_CLASS, JSON_STRING, class),
    }};

    if (text_is(class, "collective"))
        traits.of[TRAIT_ROLE] = ROLE_COLLECTIVE;
    for (enum trait trait = TRAIT_LAYER; trait < TRAIT_BY; trait++)
        if (trait != TRAIT_RANGE || !run->side->has_ops)
            traits.of[trait] = field_id(run, trait, work, trait_fields[trait]);
    for (size_t i = 0; i < run->by->count; i++) {
        traits.of[TRAIT_BY + i] = by_id(run, work, i);
        run->has_field[i] |= traits.of[TRAIT_BY + i] != STRING_ABSENT;
    }
    return traits;
}

/* An open call's `row` is the bucket of its first kernel. */
static void open_call(struct run *run, const struct record *range)
{
    struct nest *calls = &thread_of(run, range)->calls;

    nest_parent(calls, record_time(range, FIELD_TS), record_end(range));
    nest_push(calls, (struct open_range){record_end(range), (uint32_t)NO_KERNEL_YET});
}

/* NULL if the work has no op_call. */
static struct numbered_call *numbered_call_of(struct run *run, const struct record *work)
{
    int64_t number, replay_ns = record_has(work, FIELD_GRAPH) ? record_time(work, FIELD_LAUNCH) : 0;

    if (!record_int(work, FIELD_OP_CALL, &number))
        return NULL;

    struct numbered_call *call = &run->numbered_calls[(uint64_t)number % NUMBERED_CALLS];

    if (call->number != number || call->replay_ns != replay_ns)
        *call = (struct numbered_call){number, replay_ns, .bucket = (uint32_t)NO_KERNEL_YET};
    return call;
}

/*
 * Only calls with shapes have numbers, so any other is the open range of its operator. That of a
 * replay says nothing of the calls that were captured. Returns the range's `row`, or NULL.
 */
static uint32_t *open_call_of(struct run *run, const struct record *work)
{
    if (!record_has(work, FIELD_OP) || !record_has(work, FIELD_LAUNCH) ||
        record_has(work, FIELD_CAPTURED))
        return NULL;

    struct nest *calls = &thread_of(run, work)->calls;

    return nest_innermost(calls, record_time(work, FIELD_LAUNCH))
               ? &calls->ranges[calls->depth - 1].row
               : NULL;
}

static enum bucketing last_bucketing(const struct run *run)
{
    return run->by->count ? BY_FIELDS : BY_LAYER;
}

static enum bucketing bucketing_of_calls(const struct run *run)
{
    return run->by->count ? BY_FIELDS : BY_KERNEL;
}

static bool shows_tf32(struct run *run, const struct record *kernel)
{
    uint32_t *shows = model_memo_find(&run->known_tf32, kernel, FIELD_BIT(FIELD_NAME));

    if (*shows == MEMO_NONE)
        *shows = name_shows_tf32(record_text(kernel, FIELD_NAME));
    return *shows;
}

static void join_kernel(struct run *run, const struct record *kernel, struct pending_call *note)
{
    struct bucket *buckets = run->buckets[bucketing_of_calls(run)].items;
    uint32_t own = note->work.buckets[bucketing_of_calls(run)];
    struct numbered_call *call = numbered_call_of(run, kernel);
    uint32_t *first = call ? &call->bucket : open_call_of(run, kernel);

    if (!first) {
        buckets[own].lacks_calls = true;
        return;
    }
    if (*first == (uint32_t)NO_KERNEL_YET) {
        struct cost cost = costs_of_kernel(&run->costs, kernel);

        *first = note->bucket = own;
        note->work.adds_to_call = true;
        note->copy_ns = call ? call->copy_ns : 0;
        note->cost.flops = cost.flops;
        note->cost.bytes = cost.bytes;
        note->cost.precision = cost.precision;
        note->cost.uses_matrix_units = cost.uses_matrix_units;
        buckets[own].uses_matrix_units |= cost.uses_matrix_units;
    } else if (*first != own) {
        buckets[own].shares_calls = buckets[*first].shares_calls = true;
    }
    if (buckets[*first].uses_matrix_units && shows_tf32(run, kernel))
        buckets[*first].uses_tf32 = true;
}

/* A copy or a fill does a part of its call's work, so its time counts in the rates. */
static void join_copy(struct run *run, const struct record *copy, struct pending_call *note)
{
    struct numbered_call *call = numbered_call_of(run, copy);

    if (call && call->bucket == (uint32_t)NO_KERNEL_YET) {
        number_add(&call->copy_ns, record_time(copy, FIELD_DUR));
    } else if (call) {
        note->work.adds_to_call = true;
        note->bucket = call->bucket;
        note->copy_ns = record_time(copy, FIELD_DUR);
    }
}

static void take_work(struct run *run, const struct record *work)
{
    struct traits traits = traits_of(run, work);
    struct pending_call note;

    memset(&note, 0, sizeof note); /* The padding may be written to disk. */
    record_int(work, FIELD_STEP, &note.work.step);
    note.work.phase = phase_of(work);
    note.work.worker = workers_find(&run->workers, work);
    for (size_t i = 0; i <= last_bucketing(run); i++)
        note.work.buckets[i] = buckets_find(&run->buckets[i], &traits);
    if (traits.of[TRAIT_ROLE] == ROLE_KERNEL)
        join_kernel(run, work, &note);
    else if (traits.of[TRAIT_ROLE] == ROLE_COPY)
        join_copy(run, work, &note);

    size_t size = note.work.adds_to_call ? sizeof note : sizeof note.work;

    memcpy(overlaps_add(&run->overlaps, work, size), &note, size);
    gpu_time_add(&run->busy, work, traits.of[TRAIT_SCOPE]);
}

static void take_range(struct run *run, const struct record *range)
{
    struct text name;

    step_marks_add(&run->costs.marks, range);
    if (text_equal(record_domain(range), TEXT("op"))) {
        open_call(run, range);
    } else if (!run->side->is_saved && frame_name(range, &name)) {
        frame_push(&thread_of(run, range)->stack, range, name);
        run->has_frames = true;
    }
}

void run_take(void *context, const struct record *record)
{
    struct run *run = context;

    recording_add(&run->critical.path.graph.recording, record, 0);
    if (kind_is_gpu_work(record->kind))
        take_work(run, record);
    else if (record->kind == KIND_RANGE)
        take_range(run, record);
    else if (record->kind == KIND_DEVICE)
        costs_take_device(&run->costs, record);
}

static void enter_call(struct run *run, const struct pending_call *note, enum role role)
{
    struct buckets *buckets = &run->buckets[bucketing_of_calls(run)];
    struct cost cost = note->cost;
    struct call_sums sums = {0};

    if (buckets->items[note->bucket].uses_tf32 && cost.precision == PRECISION_FP32)
        cost.precision = PRECISION_TF32;
    if (role == ROLE_KERNEL)
        sums = costs_sums(&run->costs, &cost);
    sums.copy_ns = note->copy_ns;
    buckets_add(buckets, (struct step_amount){note->work.step, sums, .bucket = note->bucket});
}

static void enter_work(struct run *run, const struct pending *work, struct amount amount)
{
    const struct bucket *bucket = &run->buckets[BY_LAYER].items[work->buckets[BY_LAYER]];
    enum role role = bucket->traits.of[TRAIT_ROLE];

    for (size_t i = 0; i <= last_bucketing(run); i++)
        buckets_add(&run->buckets[i],
                    (struct step_amount){work->step, .amount = amount, work->buckets[i]});
    if (work->adds_to_call)
        enter_call(run, (const struct pending_call *)work, role);
    if (role == ROLE_COPY || !run->side->counts[bucket->traits.of[TRAIT_SCOPE]])
        return;
    workers_add(&run->workers, work->worker, amount.ns);
    steps_add_kernel(&run->steps, work->step, work->phase,
                     role == ROLE_KERNEL ? amount : (struct amount){1});
}

void run_time_steps(struct run *run)
{
    const struct path *path = &run->critical.path;
    struct overlap overlap;

    run->steps.are_marked = run->sides->by_step;
    for (const struct pending *work; (work = overlaps_next(&run->overlaps, &overlap));)
        enter_work(run, work, amount_of(overlap));
    overlaps_free(&run->overlaps);
    step_path_walk(&run->critical, run->side, run->sides->by_step, &run->aside);
    /* The host's time before its first launch would have passed without the backlog too. */
    run->side->backlog_to_ns = path->backlog_to_ns;
    run->side->backlog_from_ns = number_min(
        number_max(path->backlog_from_ns, path->graph.first_launch_ns), path->backlog_to_ns);
    gpu_time_sweep(&run->busy, run->side, &run->aside, &run->steps);
    steps_finish(&run->steps, run->side, &run->aside);
}

/* The range that marks a step cannot stand in for an operator. */
static void forget_step_marks(struct run *run)
{
    bool *is_mark = alloc_zeroed(run->strings.count, sizeof *is_mark);

    EACH_STEP_ROW (row, run->side) {
        uint32_t id = intern_find(&run->strings, JSON_STRING, text_of(row->name));

        if (id != INTERN_NONE)
            is_mark[id] = true;
    }
    for (struct buckets *buckets = run->buckets; buckets < run->buckets + BUCKETING_COUNT;
         buckets++)
        for (size_t i = 0; i < buckets->count; i++)
            if (is_mark[buckets->items[i].traits.of[TRAIT_RANGE]])
                buckets->items[i].traits.of[TRAIT_RANGE] = STRING_ABSENT;
    free(is_mark);
}

void run_finish(struct run *run)
{
    const struct buckets *layers = &run->buckets[BY_LAYER];

    forget_step_marks(run);
    steps_drop(&run->steps, run->side, &run->aside);
    step_path_measure(&run->critical, run->side, run->sides->by_step);
    gpu_time_finish(&run->busy, run->side, &run->aside);
    for (size_t i = 0; i < BUCKETING_COUNT; i++) {
        buckets_finish(&run->buckets[i], &run->aside);
        run->overflowed |= run->buckets[i].overflowed;
    }
    for (size_t i = 0; i < layers->count; i++)
        if (run_counts(run, &layers->items[i]) &&
            layers->items[i].traits.of[TRAIT_ROLE] != ROLE_COPY)
            amount_add(&run->kernels, layers->items[i].amount);
    run->side->kernels = (struct amount){run->kernels.count, run->kernels.ns};
}

bool run_lacks_capture(const struct run *run, enum trait trait)
{
    const struct buckets *buckets = &run->buckets[BY_KERNEL];
    int64_t balance = 0;

    for (size_t i = 0; i < buckets->count; i++) {
        const struct bucket *at = &buckets->items[i];
        const uint32_t *traits = at->traits.of;

        if (run_counts(run, at) && traits[TRAIT_ROLE] == ROLE_KERNEL && traits[TRAIT_GRAPH])
            balance +=
                traits[TRAIT_GRAPH] == CAPTURED && traits[trait] ? -at->amount.ns : at->amount.ns;
    }
    return balance > 0;
}

static uint32_t id_of(const struct run *run, const struct bucket *bucket, enum trait trait)
{
    return bucket->traits.of[trait == TRAIT_OP && !run->side->has_ops ? TRAIT_RANGE : trait];
}

struct text run_text(const struct run *run, const struct bucket *bucket, enum trait trait)
{
    return intern_text(&run->strings, id_of(run, bucket, trait));
}

void run_add_json(struct buffer *out, const struct run *run, const struct bucket *bucket,
                  enum trait trait)
{
    if (intern_scope(&run->strings, id_of(run, bucket, trait)) == JSON_STRING)
        json_add_string(out, run_text(run, bucket, trait));
    else
        buffer_add(out, run_text(run, bucket, trait));
}
