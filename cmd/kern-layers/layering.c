#include "layering.h"

#include "base/error.h"

/*
 * The share of the time that layers must hold to mean anything. Modules are better evidence than a
 * repeat, and need less. In training the forward pass is only about a third of the whole.
 */
static const struct {
    int inference, training;
} least_percent[] = {[METHOD_MODULE] = {30, 15}, [METHOD_SEQUENCE] = {60, 20}};

static const char *const method_names[] = {
    [METHOD_MODULE] = "module", [METHOD_SEQUENCE] = "sequence", [METHOD_NONE] = "none"};

enum { METHOD, LAYERS, MODULE, COVERAGE, REASON };
static const struct column summary_columns[] = {
    [METHOD] = {"method", "Method"},
    [LAYERS] = {"layers", "Layers"},
    [MODULE] = {"module", "Module"},
    [COVERAGE] = {"coverage", "Coverage", "share",
                  .help = "the share of launched kernels' time, collectives aside, in a layer"},
    [REASON] = {"reason", "Reason"},
};
static const struct table_spec summary_spec = {"layering", "Layers", summary_columns,
                                               COUNT_OF(summary_columns), .layout = "card"};

enum { LAYER, KERNELS, KERNEL_NS };
static const struct column time_columns[] = {
    [LAYER] = {"layer", "Layer", .key = true, .event = "layer"},
    [KERNELS] = {"kernels", "Kernels", .merge = "sum"},
    [KERNEL_NS] = {"kernel_ns", "GPU", "ns", "sum", .share = true},
};
static const struct table_spec time_spec = {"layer_times", "GPU time per layer", time_columns,
                                            COUNT_OF(time_columns)};

void layering_init(struct layering *layering, enum method method, size_t memory)
{
    *layering = (struct layering){.method = method};
    sequence_init(&layering->sequence, memory);
    table_init(&layering->summary, &summary_spec);
    table_init(&layering->time_table, &time_spec);
}

bool layering_add_range(struct layering *layering, const struct record *range)
{
    struct text name = record_text(range, FIELD_NAME);

    bool is_module = text_equal(record_domain(range), TEXT("module"));

    if (is_module)
        modules_open(&layering->modules, threads_find(&layering->threads, range), name,
                     record_time(range, FIELD_TS), record_end(range));
    else if (!layering->has_backward)
        layering->has_backward = text_starts(name, TEXT("autograd::engine::"));
    return is_module;
}

static uint8_t find_symbol(struct layering *layering, const struct record *kernel)
{
    uint32_t *symbol =
        model_memo_find(&layering->symbols, kernel, FIELD_BIT(FIELD_CLASS) | FIELD_BIT(FIELD_NAME));

    if (*symbol == MEMO_NONE)
        *symbol = symbol_of(&layering->classes, record_text(kernel, FIELD_CLASS),
                            record_text(kernel, FIELD_NAME));
    return (uint8_t)*symbol;
}

static void count_kernel(struct kernel_time *time, int64_t dur_ns)
{
    time->kernels++;
    number_add(&time->kernel_ns, dur_ns);
}

static void add_launched_kernel(struct layering *layering, const struct record *record,
                                struct work *work)
{
    struct launch launch = {work->ordinal, -1,          work->dur_ns,
                            work->thread,  work->frame, SYMBOL_OTHERS};

    if (record_has(record, FIELD_CLASS)) {
        launch.symbol = find_symbol(layering, record);
        if (!record_int(record, FIELD_STEP, &launch.step))
            launch.step = -1;
        if (layering->method != METHOD_MODULE)
            sequence_add(&layering->sequence, &launch);
    }

    work->is_collective = launch.symbol == SYMBOL_COLLECTIVE;

    int64_t compute_ns = work->is_collective ? 0 : work->dur_ns;

    count_kernel(&layering->launched, work->dur_ns);
    layering->compute_ns += compute_ns;
    layering->has_backward |= launch.symbol == SYMBOL_BACKWARD;
    modules_add_kernel(&layering->modules, work->frame, compute_ns);
}

struct work layering_add_work(struct layering *layering, const struct record *record)
{
    struct work work = {.ordinal = layering->work_count++,
                        .dur_ns = record_time(record, FIELD_DUR),
                        .is_kernel = kind_is_kernel(record->kind),
                        .has_launch = record_has(record, FIELD_LAUNCH)};

    if (work.is_kernel)
        count_kernel(&layering->all, work.dur_ns); /* This guards every other sum. */
    if (!work.has_launch)
        return work;
    work.thread = threads_find(&layering->threads, record);
    work.frame =
        modules_frame_at(&layering->modules, work.thread, record_time(record, FIELD_LAUNCH));
    if (work.is_kernel)
        add_launched_kernel(layering, record, &work);
    return work;
}

static int needed_percent(const struct layering *layering, enum method method)
{
    return layering->has_backward ? least_percent[method].training
                                  : least_percent[method].inference;
}

static int64_t needed_ns(const struct layering *layering, enum method method)
{
    return (int64_t)((double)layering->compute_ns * needed_percent(layering, method) / 100);
}

static void try_modules(struct layering *layering)
{
    struct modules *modules = &layering->modules;

    modules_choose(modules, needed_ns(layering, METHOD_MODULE));
    layering->layers = modules->layers;
    if (modules->names.count == 0)
        buffer_add_string(&layering->reason, "there are no module frames");
    else if (modules->layers == 0)
        buffer_printf(&layering->reason, "no module with several instances holds %d%% of the time",
                      needed_percent(layering, METHOD_MODULE));
}

static void try_sequence(struct layering *layering)
{
    struct sequence *sequence = &layering->sequence;
    struct buffer *reason = &layering->reason;
    uint32_t layers = sequence_likeliest(sequence);
    int64_t held_ns = sequence->tallies[layers].compute_ns;

    if (layers > 0 && held_ns >= needed_ns(layering, METHOD_SEQUENCE)) {
        layering->layers = layers;
        return;
    }
    if (reason->size > 0)
        buffer_add_string(reason, ", and ");
    if (layering->classes.count == 0)
        buffer_add_string(reason, "the kernels have no class; put kern-class in front");
    else if (layers == 0)
        buffer_add_string(reason, "the kernels do not repeat as a transformer's layers do");
    else
        buffer_printf(reason, "the best repeat, of %u layers, holds only %d%% of the time", layers,
                      (int)(100 * (double)held_ns / (double)layering->compute_ns));
}

static void try_methods(struct layering *layering)
{
    if (layering->method != METHOD_SEQUENCE)
        try_modules(layering);
    if (layering->method == METHOD_MODULE)
        return;
    /* Even beside modules: a server replays a graph, which has no frames, in some of its steps. */
    sequence_search(&layering->sequence, &layering->modules);
    if (layering->layers == 0)
        try_sequence(layering);
    if (layering->layers <= LAYER_LIMIT)
        layering->sequence.layers = layering->layers;
}

void layering_choose(struct layering *layering, const char *source)
{
    bool has_modules = layering->modules.names.count > 0 && layering->method != METHOD_SEQUENCE;

    if (layering->launched.kernels == 0)
        buffer_add_string(&layering->reason, layering->all.kernels ? "no kernel has a launch"
                                                                   : "there are no kernels");
    else if (layering->classes.count == 0 && !has_modules && layering->method != METHOD_MODULE)
        die("%s: the kernels have no class; put kern-class in front", source);
    else
        try_methods(layering);
    layering->method = layering->modules.layers ? METHOD_MODULE
                       : layering->layers       ? METHOD_SEQUENCE
                                                : METHOD_NONE;
    layering->times = alloc_zeroed(layering->layers + 1, sizeof *layering->times);
}

uint32_t layering_place(struct layering *layering, const struct work *work)
{
    uint32_t layer = NO_LAYER;

    if (work->has_launch)
        layer = modules_layer(&layering->modules, work->frame);
    if (work->has_launch && layer == NO_LAYER)
        layer = sequence_layer(&layering->sequence, work->thread, work->ordinal);
    if (work->is_kernel)
        count_kernel(&layering->times[layer == NO_LAYER ? layering->layers : layer], work->dur_ns);
    if (work->is_kernel && !work->is_collective && layer != NO_LAYER)
        layering->covered_ns += work->dur_ns;
    return layer;
}

bool layering_repeats(const struct record *record)
{
    return record_is_note(record, "forward_layers") ||
           record_is_note(record, "layers_by_sequence") ||
           record_is_note(record, "passes_without_layers");
}

static void write_notes(const struct layering *layering, struct writer *writer)
{
    const struct sequence *sequence = &layering->sequence;
    long long taken = sequence->tallies[sequence->layers].passes, left = -taken;

    for (size_t layers = 0; layers <= LAYER_LIMIT; layers++)
        left += sequence->tallies[layers].passes;
    if (layering->has_backward)
        writer_info(writer, "forward_layers",
                    "layers are those of the forward pass; the backward pass has none, "
                    "unless it runs a module again");
    if (layering->method == METHOD_MODULE && taken > 0)
        writer_info(writer, "layers_by_sequence",
                    "the layers of %lld pass%s without module frames were found by sequence", taken,
                    taken == 1 ? "" : "es");
    if (left > 0)
        writer_info(writer, "passes_without_layers",
                    "no layers were given to %lld pass%s with other than %u of them, as when a "
                    "pass is cut short or belongs to a second model",
                    left, left == 1 ? "" : "es", layering->layers);
}

static void write_summary(struct layering *layering, struct writer *writer)
{
    struct table *table = &layering->summary;

    table_start(table, writer);
    table_text(table, METHOD, text_of(method_names[layering->method]));
    table_int(table, LAYERS, layering->layers);
    if (layering->method == METHOD_MODULE)
        table_text(table, MODULE, layering->modules.class);
    if (layering->method == METHOD_NONE)
        table_text(table, REASON, buffer_text(&layering->reason));
    else if (layering->compute_ns > 0)
        table_real(table, COVERAGE, (double)layering->covered_ns / (double)layering->compute_ns);
    table_row(table);
    table_finish(table);
}

static void write_times(struct layering *layering, struct writer *writer)
{
    struct table *table = &layering->time_table;

    table_start(table, writer);
    for (uint32_t layer = 0; layer <= layering->layers; layer++) {
        if (layer < layering->layers)
            table_int(table, LAYER, layer);
        else if (layering->times[layer].kernels > 0)
            table_text(table, LAYER, TEXT("(no layer)"));
        else
            break;
        table_int(table, KERNELS, layering->times[layer].kernels);
        table_int(table, KERNEL_NS, layering->times[layer].kernel_ns);
        table_row(table);
    }
    table_finish(table);
}

void layering_finish(struct layering *layering, struct writer *writer)
{
    if (layering->method != METHOD_NONE)
        write_notes(layering, writer);
    if (layering->work_count > 0) {
        write_summary(layering, writer);
        write_times(layering, writer);
    } else {
        table_finish(&layering->summary);
        table_finish(&layering->time_table);
    }

    modules_free(&layering->modules);
    sequence_free(&layering->sequence);
    threads_free(&layering->threads);
    intern_free(&layering->classes);
    buffer_free(&layering->reason);
    free(layering->times);
}
