/* What the reports of the diffs say about their sides. */
#include "diff/sides.h"
#include "base/alloc.h"
#include "table/write.h"

enum {
    SIDE,
    LABEL,
    GPU,
    GPUS,
    CAPABILITY,
    MEMORY,
    SMS,
    WARP,
    RUNTIME,
    DRIVER,
    TRACER,
    VENDOR,
    SOURCE,
    PHASE,
    STEPS,
    KERNELS,
    KERNEL_NS,
    LAYERS,
    LAYER_METHOD,
    COLUMN_COUNT
};

static const struct column columns[COLUMN_COUNT] = {
    [SIDE] = {"side", "Side", .key = true, .detail = true},
    [LABEL] = {"label", "Side"},
    [GPU] = {"gpu", "GPU"},
    [GPUS] = {"gpus", "GPUs", .detail = true},
    [CAPABILITY] = {"compute_capability", "Capability"},
    [MEMORY] = {"memory_bytes", "Memory", "bytes"},
    [SMS] = {"sms", "SMs"},
    [WARP] = {"warp_size", "Warp"},
    [RUNTIME] = {"runtime", "Runtime"},
    [DRIVER] = {"driver", "Driver", .detail = true},
    [TRACER] = {"tracer", "Tracer", .detail = true},
    [VENDOR] = {"vendor", "Vendor", .detail = true},
    [SOURCE] = {"source", "Profile", .detail = true},
    [PHASE] = {"phase", "Phase", .detail = true},
    [STEPS] = {"steps", "Steps", .detail = true},
    [KERNELS] = {"kernels", "Kernels", .detail = true},
    [KERNEL_NS] = {"kernel_ns", "Kernel time", "ns", .detail = true},
    [LAYERS] = {"layers", "Layers", .detail = true},
    [LAYER_METHOD] = {"layer_method", "Layers found by", .detail = true},
};

static void set_if_positive(struct table *table, size_t column, int64_t value)
{
    if (value > 0)
        table_int(table, column, value);
}

static void write_side(struct table *table, const struct side *side)
{
    table_text_if_any(table, LABEL, text_of(side->label));
    table_text_if_any(table, GPU, text_of(side->gpu));
    set_if_positive(table, GPUS, side->gpus);
    table_text_if_any(table, CAPABILITY, text_of(side->compute_capability));
    set_if_positive(table, MEMORY, side->memory_bytes);
    set_if_positive(table, SMS, side->sms);
    set_if_positive(table, WARP, side->warp_size);
    table_text_if_any(table, RUNTIME, text_of(side->runtime));
    table_text_if_any(table, DRIVER, text_of(side->driver));
    table_text_if_any(table, TRACER, text_of(side->tracer));
    table_text_if_any(table, VENDOR, text_of(side->vendor));
    table_text_if_any(table, SOURCE, text_of(side->source));
    table_int(table, STEPS, side->steps);
    table_int(table, KERNELS, side->kernels.count);
    table_int(table, KERNEL_NS, side->kernels.ns);
    table_int(table, LAYERS, side->layers);
    table_text_if_any(table, LAYER_METHOD, text_of(side->layer_method));
    table_row(table);
}

void sides_write_table(const struct sides *sides, struct writer *writer)
{
    const struct side *a = &sides->of[SIDE_A], *b = &sides->of[SIDE_B];
    const struct table_spec spec = {"sides", "Hardware", columns, COLUMN_COUNT,
                                    .detail = !a->gpus && !b->gpus && !*a->runtime && !*b->runtime};
    struct table table;

    table_open_copy(&table, &spec, writer)[GPUS].detail = a->gpus <= 1 && b->gpus <= 1;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        table_text(&table, SIDE, side_letter(i));
        table_text(&table, PHASE, text_of(phase_names[sides->phase]));
        write_side(&table, &sides->of[i]);
    }
    table_finish(&table);
}

static void carry_warning(struct writer *writer, const char *whose, const char *code,
                          const char *warning)
{
    char *text = alloc_printf("%s: %s", whose, warning);

    writer_start(writer, KIND_NOTE);
    writer_string(writer, "level", "warning");
    if (strcmp(code, INCOMPLETE_CODE) == 0)
        writer_true(writer, "incomplete");
    if (*code)
        writer_string(writer, "code", code);
    writer_string(writer, "text", text);
    writer_finish(writer);
    free(text);
}

static void carry_warnings(struct writer *writer, const struct side *side, const struct side *other)
{
    for (size_t i = 0; i < side->warnings.count; i++) {
        const char *warning = side->warnings.items[i], *code = side->warning_codes.items[i];

        if (!list_has(&other->warnings, text_of(warning)))
            carry_warning(writer, side->label, code, warning);
        else if (side < other)
            carry_warning(writer, "both sides", code, warning);
    }
}

static void explain_phase(struct writer *writer, const struct side *side, enum phase phase)
{
    if (phase == PHASE_ALL || side->kernels.count)
        return;
    if (side->has_phases)
        writer_warning(writer, "absent_phase",
                       "%s has no %s step; choose another --phase, or leave it out", side->label,
                       phase_names[phase]);
    else
        writer_warning(writer, "no_phases",
                       "%s has no phases, which come only from step annotations such as those of "
                       "vLLM and SGLang; leave out --phase, or name them with --step-rules",
                       side->label);
}

void sides_announce(const struct diff_options *options, struct writer *writer)
{
    char *source = alloc_printf("%s vs %s", input_name_of(options->names.items[SIDE_A]),
                                input_name_of(options->names.items[SIDE_B]));
    struct buffer begin = {0};

    writer_make_begin(&begin, text_of(source));
    writer_mark_no_events(&begin);
    writer_begin_line(writer, buffer_text(&begin));
    buffer_free(&begin);
    free(source);
}

void sides_write_warnings(const struct sides *sides, struct writer *writer)
{
    const struct side *a = &sides->of[SIDE_A], *b = &sides->of[SIDE_B];

    carry_warnings(writer, a, b);
    carry_warnings(writer, b, a);
    explain_phase(writer, a, sides->phase);
    explain_phase(writer, b, sides->phase);
}

void sides_explain_net_time(struct writer *writer)
{
    writer_info(writer, "net_time",
                "some kernels overlap, so the sides are judged by net time, which counts "
                "each moment once, and not by summed durations");
}
