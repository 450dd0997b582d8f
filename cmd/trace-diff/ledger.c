#include "ledger.h"

#include <math.h>

#include "ranges/frame.h"

enum {
    STRING_LIMIT = 4 * CELL_LIMIT,
    STRING_BYTES_LIMIT = 8 << 20,
    MEMORY_SHARES =
        32, /* Each side has a dozen sorters and spools, and needs room for cells too. */
    NO_KERNEL_YET = -1,
};

/* The note on a piece of work, until its overlap is known. */
struct pending {
    int64_t step;
    uint32_t cells[CUBE_COUNT], phase, worker;
};

#define TRAITS_BEFORE(trait) (TRAIT_BIT(trait) - 1)

static const uint32_t cube_traits[CUBE_COUNT] = {
    [CUBE_KERNELS] = TRAITS_BEFORE(TRAIT_BY) & ~TRAIT_BIT(TRAIT_LAYER),
    [CUBE_LAYERS] = TRAIT_BIT(TRAIT_SCOPE) | TRAIT_BIT(TRAIT_ROLE) | TRAIT_BIT(TRAIT_LAYER),
    [CUBE_BY] = TRAITS_BEFORE(TRAIT_COUNT) & ~TRAIT_BIT(TRAIT_LAYER) & ~TRAIT_BIT(TRAIT_STACK),
};

static const enum field trait_fields[TRAIT_BY] = {
    [TRAIT_LAYER] = FIELD_LAYER, [TRAIT_NAME] = FIELD_NAME,   [TRAIT_COLLECTIVE] = FIELD_COLLECTIVE,
    [TRAIT_OP] = FIELD_OP,       [TRAIT_RANGE] = FIELD_RANGE, [TRAIT_SHAPE] = FIELD_SHAPE,
    [TRAIT_TYPES] = FIELD_TYPES, [TRAIT_STACK] = FIELD_STACK, [TRAIT_GRID] = FIELD_GRID,
    [TRAIT_BLOCK] = FIELD_BLOCK,
};

void ledger_init(struct ledger *ledger, const struct side *side, const struct diff_options *options,
                 const struct list *by)
{
    size_t memory = (size_t)(options->memory ? options->memory : DEFAULT_MEMORY) / MEMORY_SHARES;

    *ledger = (struct ledger){.side = side, .phase = (enum phase)options->phase, .by = by};
    intern_add(&ledger->strings, JSON_NULL, TEXT(""));
    intern_add(&ledger->strings, JSON_STRING, TEXT("(others)"));
    for (size_t i = 0; i < by->count; i++)
        ledger->by_fields[i] = field_named(text_of(by->items[i]));
    for (size_t i = 0; i < CUBE_COUNT; i++)
        cube_init(&ledger->cubes[i], cube_traits[i], memory);
    busy_init(&ledger->busy, memory);
    steps_init(&ledger->steps, memory);
    overlaps_init(&ledger->overlaps, ACROSS_STREAMS, 2 * memory);
}

static uint32_t string_id(struct ledger *ledger, enum trait trait, enum json_type type,
                          struct text text)
{
    struct intern *strings = &ledger->strings;

    if (trait < TRAIT_NAME ||
        (strings->count < STRING_LIMIT && strings->strings.size < STRING_BYTES_LIMIT))
        return intern_add(strings, type, text);

    uint32_t id = intern_find(strings, type, text);

    ledger->out_of_strings |= id == INTERN_NONE;
    return id == INTERN_NONE ? STRING_OTHERS : id;
}

static struct ledger_thread *thread_of(struct ledger *ledger, const struct record *event)
{
    uint32_t thread = threads_find(&ledger->threads, event);

    ALLOC_GROW(ledger->open, ledger->open_capacity, thread + 1);
    return &ledger->open[thread];
}

static uint32_t stack_id(struct ledger *ledger, const struct record *work)
{
    if (ledger->stacks.nodes.count == 0 || !record_has(work, FIELD_LAUNCH))
        return STRING_ABSENT;

    struct nest *frames = &thread_of(ledger, work)->frames;
    const struct open_range *frame = nest_innermost(frames, record_time(work, FIELD_LAUNCH));

    if (!frame)
        return STRING_ABSENT;
    if (frame->row == INTERN_NONE) {
        ledger->out_of_strings = true;
        return STRING_OTHERS;
    }

    uint32_t *id = &ledger->stacks.string_ids[frame->row];

    if (*id == STRING_ABSENT)
        *id = string_id(ledger, TRAIT_STACK, JSON_STRING,
                        stacks_spell(&ledger->stacks, frames, &ledger->scratch));
    return *id;
}

static uint32_t field_id(struct ledger *ledger, enum trait trait, const struct record *work,
                         enum field field)
{
    const struct value *value = &work->values[field];

    if (record_has(work, field))
        return string_id(ledger, trait, value->type, value->text);
    return field == FIELD_STACK ? stack_id(ledger, work) : STRING_ABSENT;
}

static uint32_t by_id(struct ledger *ledger, const struct record *work, size_t index)
{
    if (ledger->by_fields[index] == FIELD_OP)
        return STRING_ABSENT; /* TRAIT_OP serves, since it can fall back on the range. */
    if (ledger->by_fields[index] != FIELD_UNKNOWN)
        return field_id(ledger, TRAIT_BY, work, ledger->by_fields[index]);

    const struct json *value = json_member(record_json(work), ledger->by->items[index]);

    if (!value || value->type == JSON_NULL)
        return STRING_ABSENT;
    return string_id(ledger, TRAIT_BY, value->type, json_text(value, &ledger->scratch));
}

static struct traits traits_of(struct ledger *ledger, const struct record *work)
{
    bool is_copy = kind_is_copy(work->kind);
    struct text class = is_copy || !record_has(work, FIELD_CLASS) ? kind_names[work->kind]
                                                                  : record_text(work, FIELD_CLASS);
    struct traits traits = {{
        [TRAIT_SCOPE] = scope_of(work, ledger->phase),
        [TRAIT_ROLE] = is_copy ? ROLE_COPY : ROLE_KERNEL,
        [TRAIT_GRAPH] = work->kind == KIND_GRAPH || text_is(record_text(work, FIELD_GRAPH), "true"),
        [TRAIT_CLASS] = string_id(ledger, TRAIT_CLASS, JSON_STRING, class),
    }};

    if (text_is(class, "collective"))
        traits.of[TRAIT_ROLE] = ROLE_COLLECTIVE;
    for (enum trait trait = TRAIT_LAYER; trait < TRAIT_BY; trait++)
        if (trait != TRAIT_RANGE || !ledger->side->has_ops)
            traits.of[trait] = field_id(ledger, trait, work, trait_fields[trait]);
    for (size_t i = 0; i < ledger->by->count; i++) {
        traits.of[TRAIT_BY + i] = by_id(ledger, work, i);
        ledger->has_field[i] |= traits.of[TRAIT_BY + i] != STRING_ABSENT;
    }
    return traits;
}

/* An open call's `row` is the cell of its first kernel. */
static void open_call(struct ledger *ledger, const struct record *range)
{
    struct nest *calls = &thread_of(ledger, range)->calls;

    nest_parent(calls, record_time(range, FIELD_TS), record_end(range));
    nest_push(calls, (struct open_range){record_end(range), (uint32_t)NO_KERNEL_YET});
}

static struct open_range *call_of(struct ledger *ledger, const struct record *work)
{
    if (!record_has(work, FIELD_OP) || !record_has(work, FIELD_LAUNCH))
        return NULL;

    struct nest *calls = &thread_of(ledger, work)->calls;

    return nest_innermost(calls, record_time(work, FIELD_LAUNCH)) ? &calls->ranges[calls->depth - 1]
                                                                  : NULL;
}

static void count_call(struct cell *cells, uint32_t cell, struct open_range *call)
{
    if (!call) {
        cells[cell].lacks_calls = true;
    } else if (call->row == (uint32_t)NO_KERNEL_YET) {
        call->row = cell;
        cells[cell].calls++;
    } else if (call->row != cell) {
        cells[cell].shares_calls = cells[call->row].shares_calls = true;
    }
}

static enum cube_kind last_cube(const struct ledger *ledger)
{
    return ledger->by->count ? CUBE_BY : CUBE_LAYERS;
}

static void take_work(struct ledger *ledger, const struct record *work)
{
    struct traits traits = traits_of(ledger, work);
    enum cube_kind grouped = ledger->by->count ? CUBE_BY : CUBE_KERNELS;
    struct pending *pending = overlaps_add(&ledger->overlaps, work, sizeof *pending);

    memset(pending, 0, sizeof *pending); /* The padding may be written to disk. */
    record_int(work, FIELD_STEP, &pending->step);
    pending->phase = phase_of(work);
    pending->worker = workers_find(&ledger->workers, work);
    for (size_t i = 0; i <= last_cube(ledger); i++)
        pending->cells[i] = cube_find(&ledger->cubes[i], &traits);
    if (traits.of[TRAIT_ROLE] == ROLE_KERNEL)
        count_call(ledger->cubes[grouped].cells, pending->cells[grouped], call_of(ledger, work));
    busy_add(&ledger->busy, work, traits.of[TRAIT_SCOPE], traits.of[TRAIT_ROLE]);
}

static void take_range(struct ledger *ledger, const struct record *range)
{
    struct text name;

    if (text_equal(record_domain(range), TEXT("op")))
        open_call(ledger, range);
    else if (ledger->side->leaves_stacks && frame_name(range, &name))
        stacks_open(&ledger->stacks, &thread_of(ledger, range)->frames,
                    record_time(range, FIELD_TS), record_end(range), name);
}

void ledger_take(void *context, const struct record *record)
{
    if (kind_is_gpu_work(record->kind))
        take_work(context, record);
    else if (record->kind == KIND_RANGE)
        take_range(context, record);
}

static void enter_work(struct ledger *ledger, const struct pending *work, struct amount amount)
{
    const struct cell *cell = &ledger->cubes[CUBE_LAYERS].cells[work->cells[CUBE_LAYERS]];
    enum role role = cell->traits.of[TRAIT_ROLE];

    for (size_t i = 0; i <= last_cube(ledger); i++)
        cube_add(&ledger->cubes[i], work->cells[i], work->step, amount);
    if (role == ROLE_COPY || !ledger_counts(ledger, cell))
        return;
    amount_add(&ledger->kernels, amount);
    workers_add(&ledger->workers, work->worker, amount.ns);
    steps_add_kernel(&ledger->steps, work->step, work->phase,
                     role == ROLE_KERNEL ? amount : (struct amount){1});
}

void ledger_finish(struct ledger *ledger, bool by_step)
{
    const struct side *side = ledger->side;
    double wall_ns = spread_mean(&side->wall_ns) * (double)side->steps;
    struct overlap overlap;

    ledger->steps.are_marked = by_step;
    for (const struct pending *work; (work = overlaps_next(&ledger->overlaps, &overlap));)
        enter_work(ledger, work, amount_of(overlap));
    overlaps_free(&ledger->overlaps);
    for (size_t i = 0; i < CUBE_COUNT; i++)
        cube_finish(&ledger->cubes[i]);
    busy_finish(&ledger->busy, side, llround(fmin(wall_ns, (double)TIME_LIMIT)), &ledger->steps);
    steps_finish(&ledger->steps, side);
}

bool ledger_overflowed(const struct ledger *ledger)
{
    return ledger->out_of_strings || ledger->cubes[CUBE_KERNELS].overflowed ||
           ledger->cubes[CUBE_BY].overflowed;
}

static uint32_t id_of(const struct ledger *ledger, const struct cell *cell, enum trait trait)
{
    return cell->traits.of[trait == TRAIT_OP && !ledger->side->has_ops ? TRAIT_RANGE : trait];
}

struct text ledger_text(const struct ledger *ledger, const struct cell *cell, enum trait trait)
{
    return intern_text(&ledger->strings, id_of(ledger, cell, trait));
}

void ledger_add_json(struct buffer *out, const struct ledger *ledger, const struct cell *cell,
                     enum trait trait)
{
    if (intern_scope(&ledger->strings, id_of(ledger, cell, trait)) == JSON_STRING)
        json_add_string(out, ledger_text(ledger, cell, trait));
    else
        buffer_add(out, ledger_text(ledger, cell, trait));
}

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; i < CUBE_COUNT; i++)
        cube_free(&ledger->cubes[i]);
    for (size_t i = 0; i < ledger->open_capacity; i++) {
        nest_free(&ledger->open[i].calls);
        nest_free(&ledger->open[i].frames);
    }
    free(ledger->open);
    steps_free(&ledger->steps);
    workers_free(&ledger->workers);
    stacks_free(&ledger->stacks);
    threads_free(&ledger->threads);
    intern_free(&ledger->strings);
    buffer_free(&ledger->scratch);
}
