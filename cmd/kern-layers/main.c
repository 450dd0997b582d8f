/* kern-layers: tags GPU work with the layer of the model that it belongs to. */
#include "layering.h"
#include "stream/filter.h"
#include "stream/held.h"

static struct {
    struct filter_options filter;
    int method;
    bool only_work;
    int64_t memory;
} settings = {.memory = DEFAULT_MEMORY};

static const struct option options[] = {
    OPTION_CHOICE(0, "method", &settings.method, "auto|module|sequence",
                  "go by module frames, by the kernels' repetition, or by both (auto)"),
    OPTION_FLAG(0, "only-work", &settings.only_work, "pass on no events but GPU work"),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "kern-layers",
    .operands = "[STREAM...]",
    .summary = "Find the layers of the model, from module frames or else from the repetition of "
               "kernel classes, and tag GPU work with its layer.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode trace.json.gz | kern-steps | kern-class | kern-layers | fmt-table",
};

static void hold_work(struct held *held, struct work work, const struct record *record)
{
    held_add_open(held, record, FIELD_BIT(FIELD_LAYER), &work);
}

static void replay(struct held *held, struct layering *layering, struct filter *filter)
{
    for (const struct work *work; (work = held_replay(held));) {
        uint32_t layer = layering_place(layering, work);

        if (filter->no_events)
            continue;
        if (layer != NO_LAYER)
            writer_int(&filter->writer, "layer", layer);
        writer_finish(&filter->writer);
    }
}

static void layer_source(struct filter *filter)
{
    struct layering layering;
    struct held held;
    int64_t events = 0;

    layering_init(&layering, (enum method)settings.method, (size_t)settings.memory / 4);
    held_init(&held, &filter->writer, sizeof(struct work), (size_t)settings.memory / 8);
    for (const struct record *record; (record = filter_next(filter));) {
        bool is_wanted =
            kind_is_event(record->kind) ? !filter->no_events : !layering_repeats(record);

        /* One event stays, or a source without GPU work would seem to have lost its events. */
        if (settings.only_work && kind_is_event(record->kind) && events++ > 0)
            is_wanted &= kind_is_gpu_work(record->kind);
        if (record->kind == KIND_RANGE && !layering_add_range(&layering, record) && !is_wanted)
            reader_skip_like(&filter->reader, DROP_THEM);
        if (kind_is_gpu_work(record->kind))
            hold_work(&held, layering_add_work(&layering, record), is_wanted ? record : NULL);
        else if (is_wanted && !table_absorb(&layering.summary, &filter->reader, record) &&
                 !table_absorb(&layering.time_table, &filter->reader, record))
            held_add(&held, record);
    }
    layering_choose(&layering, filter_source(filter));
    replay(&held, &layering, filter);
    layering_finish(&layering, &filter->writer);
}

int main(int argc, char **argv)
{
    filter_run(&settings.filter, options_parse(&command, argc, argv), NEEDS_ORDERED_EVENTS,
               layer_source);
    return 0;
}
