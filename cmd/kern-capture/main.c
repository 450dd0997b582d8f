/* kern-capture: tags the work of graph replays with the operators that were captured. */
#include "base/error.h"
#include "ranges/context.h"
#include "stream/filter.h"
#include "stream/held.h"
#include "stream/notes.h"
#include "tagging.h"

static struct filter_options filter_options;
static int64_t memory = DEFAULT_MEMORY;
static const char *capture_path;
static struct graphs graphs;

static const struct option options[] = {
    OPTION_MEMORY(&memory),
    OPTION_PARTIAL(&filter_options.partial),
    OPTION_OUTPUT(&filter_options.output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "kern-capture",
    .operands = "CAPTURE [STREAM...]",
    .summary = "Give kernels that a graph replayed their operator, shapes, modules and stack. "
               "CAPTURE is the stream that 'prof-decode --capture' makes of the graph's capture.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode --grid trace.json.gz | kern-steps | kern-class |\n"
                "    kern-capture <(prof-decode --capture capture.json.gz) |\n"
                "    kern-stats --by op,shape | fmt-table",
};

static bool is_replayed(const struct record *record)
{
    return kind_is_gpu_work(record->kind) && record->kind != KIND_GRAPH &&
           text_is(record_text(record, FIELD_GRAPH), "true") && record_has(record, FIELD_LAUNCH);
}

/* The advice to give a capture, and what an earlier kern-capture said. */
static bool is_outdated(const struct record *record)
{
    const struct json *code =
        record->kind == KIND_NOTE ? json_member(record_json(record), "code") : NULL;

    return code &&
           (json_string_is(code, NOTE_NO_CAPTURE) || text_starts(code->raw, TEXT("\"capture_")));
}

static void tag_source(struct filter *filter)
{
    const uint64_t tags = CONTEXT_TAGS | FIELD_BIT(FIELD_MODULES) | FIELD_BIT(FIELD_CAPTURED);
    struct tagging tagging = {{&graphs}};
    struct replays replays;
    struct held held;

    /* By now the output is open, so it is refused if it would replace the capture. */
    if (graphs.count == 0)
        graphs_read(&graphs, capture_path);
    replays_init(&replays, (size_t)memory / 16);
    held_init(&held, &filter->writer, sizeof(struct position), (size_t)memory / 8);
    for (const struct record *record; (record = filter_next(filter));) {
        if (record_is_row(record, "steps"))
            replays_add_step(&replays, record);
        if (is_replayed(record)) {
            struct position position = replays_add_work(&replays, record);

            held_add_open(&held, record, tags, &position);
        } else if (record->kind == KIND_PROFILE) { /* The capture may bring the shapes. */
            writer_amend(&filter->writer, record, FIELD_BIT(FIELD_LACKS));
            writer_finish(&filter->writer);
        } else if (!is_outdated(record)) {
            held_add(&held, record);
        }
    }
    for (const struct position *position; (position = held_replay(&held));) {
        tagging_write(&tagging, &replays, *position, &filter->writer);
        writer_finish(&filter->writer);
    }
    tagging_finish(&tagging, filter_source(filter), &filter->writer);
    replays_free(&replays);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    if (paths.count == 0)
        die("no capture is named; give the stream that 'prof-decode --capture' makes of it");
    if (paths.count == 1 && strcmp(paths.items[0], "-") == 0)
        die("the capture and the profile cannot both be standard input; name a file for one");
    capture_path = paths.items[0];
    filter_run(&filter_options, (struct list){paths.items + 1, paths.count - 1},
               NEEDS_ORDERED_EVENTS, tag_source);
    graphs_free(&graphs);
    return 0;
}
