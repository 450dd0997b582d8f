/* cp-walk: the critical path across threads, streams, devices and waits. */
#include "graph/path_tables.h"
#include "graph/path_views.h"
#include "longest_pieces.h"
#include "stream/filter.h"
#include "stream/held.h"

static struct {
    struct filter_options filter;
    struct scope scope;
    bool no_tags;
    int64_t pieces, memory;
} settings = {.scope = WHOLE_RUN, .memory = DEFAULT_MEMORY};

static const struct option options[] = {
    SCOPE_OPTIONS(settings.scope),
    OPTION_FLAG(0, "no-tags", &settings.no_tags, "pass the events on at once, without the tag"),
    OPTION_COUNT(0, "pieces", &settings.pieces, "also list the N longest pieces of each cause"),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "cp-walk",
    .operands = "[STREAM...]",
    .summary = "Find the critical path, and measure it by cause, step, kernel, class, range and "
               "call. Tag the events on it, and list the calls that block the host.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "profpipe annotate trace.json.gz | cp-walk | fmt-table\n"
                "profpipe annotate run.sqlite | cp-walk --window '^Backward$' | fmt-table",
};

static void release_with_tags(struct held *held, const struct path *path, struct writer *writer)
{
    for (const uint64_t *event; (event = held_replay(held));) {
        if (path->events_on_path && bit_is_set(path->events_on_path, (uint32_t)*event))
            writer_true(writer, "critical");
        writer_finish(writer);
    }
}

static void walk_source(struct filter *filter)
{
    bool holds = !settings.no_tags && !filter->no_events;
    struct longest_pieces longest = {.most = settings.pieces};
    struct path path;
    struct held held;

    path_init(&path, &settings.scope, (size_t)settings.memory);
    path.on_piece = settings.pieces ? longest_pieces_add : NULL;
    path.context = &longest;
    if (holds)
        held_init(&held, &filter->writer, sizeof(uint64_t), (size_t)settings.memory / 8);
    for (const struct record *record; (record = filter_next(filter));) {
        uint32_t event = recording_add(&path.graph.recording, record, 0);

        if (event == NO_ID && path_tables_replace(record))
            continue;
        if (!holds)
            filter_pass(filter, record);
        else if (event == NO_ID)
            held_add(&held, record);
        else
            held_add_open(&held, record, FIELD_BIT(FIELD_CRITICAL), &(uint64_t){event});
    }

    const char *obstacle = path_find(&path);

    if (holds)
        release_with_tags(&held, &path, &filter->writer);
    path_results_write(&path, obstacle, &filter->writer);
    if (!obstacle) {
        struct buffer links = {0};

        longest_pieces_write(&longest, &path, &filter->writer);
        longest_pieces_link(&longest, &links);
        path_views_write(&path, &links, &filter->writer);
    }
    longest_pieces_free(&longest);
    path_free(&path);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    scope_prepare(&settings.scope);
    filter_run(&settings.filter, paths, NEEDS_ORDERED_EVENTS, walk_source);
    return 0;
}
