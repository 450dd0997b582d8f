/* cp-replay: the time that a run would take with chosen GPU work or host ranges scaled. */
#include "base/error.h"
#include "graph/path_tables.h"
#include "graph/path_views.h"
#include "prediction.h"
#include "roof_findings.h"
#include "stream/filter.h"
#include "suggestions.h"
#include "table/verdict.h"
#include "table/view.h"

static struct {
    struct filter_options filter;
    struct scope scope;
    struct list gpu, host;
    bool alone, walks;
    int64_t memory;
} settings = {.scope = WHOLE_RUN, .memory = DEFAULT_MEMORY};

static struct changes given;

static const struct option options[] = {
    OPTION_STRINGS(0, "gpu", &settings.gpu, "FIELD=VALUE:FACTOR",
                   "multiply the time of that GPU work, or of 'all'"),
    OPTION_STRINGS(0, "host", &settings.host, "RANGE:FACTOR",
                   "multiply the host's own time in that range"),
    OPTION_FLAG(0, "alone", &settings.alone,
                "drop earlier tables, and fail if there is no prediction"),
    OPTION_FLAG(0, "walk", &settings.walks, "also write the tables of cp-walk, from the same path"),
    SCOPE_OPTIONS(settings.scope),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "cp-replay",
    .operands = "[STREAM...]",
    .summary = "Predict the time of a run with chosen GPU work or host ranges scaled. With no "
               "change given, rank the single changes that are worth most.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "profpipe annotate trace.json.gz | cp-replay | fmt-table\n"
                "profpipe annotate trace.json.gz | cp-replay --gpu class=gemm:0.5 | fmt-table",
};

static bool is_superseded(const struct record *record)
{
    if (settings.alone && (record_table(record).size || record->kind == KIND_VIEW))
        return true;
    return text_is(record_table(record), PREDICTION_TABLE) ||
           text_is(record_table(record), WHAT_IF_TABLE) ||
           record_is_view_of(record, WHAT_IF_TABLE) || record_is_note(record, "nothing_changed") ||
           roof_findings_replace(record) || (settings.walks && path_tables_replace(record));
}

static void predict(struct path *path, struct changes *changes, bool has_verdict,
                    struct filter *filter)
{
    struct outcome outcomes[OUTCOME_LIMIT];

    roofs_measure(&changes->roofs, path);
    if (changes->are_given)
        changes_check(changes, &path->graph.recording, filter_source(filter), &filter->writer);
    else
        suggestions_add(changes, path);
    replay_run(path, changes, outcomes);
    if (outcomes[0].ns != path->end_ns - path->start_ns)
        BUG("a replay without change is not exact");
    prediction_write(path, changes, outcomes, &filter->writer);
    if (!settings.alone)
        roof_findings_write(path, changes, outcomes, has_verdict, &filter->writer);
}

static void replay_source(struct filter *filter)
{
    struct changes changes = given;
    struct buffer scratch = {0};
    struct path path;
    bool has_verdict = false;

    path_init(&path, &settings.scope, (size_t)settings.memory);
    for (const struct record *record; (record = filter_next(filter));) {
        uint32_t choices = !kind_is_gpu_work(record->kind) ? 0
                           : changes.are_given ? changes_match(&changes, record, &scratch)
                                               : roofs_choice_of(record);

        recording_add(&path.graph.recording, record, choices);
        if (kind_is_event(record->kind)) {
            filter_pass(filter, record);
            continue;
        }
        if (!changes.are_given)
            roofs_add(&changes.roofs, record);
        has_verdict |= record_is_table(record, VERDICT_TABLE);
        if (!is_superseded(record))
            filter_pass(filter, record);
    }

    const char *no_path = path_find(&path), *obstacle = no_path;

    if (!obstacle && path_is_of_capture(&path))
        obstacle = "it is the capture of a graph; record the replays instead";
    if (!obstacle)
        predict(&path, &changes, has_verdict, filter);
    else if (changes.are_given || settings.alone)
        die("%s: has no run to replay: %s", filter_source(filter), obstacle);
    if (settings.walks)
        path_results_write(&path, no_path, &filter->writer);
    if (settings.walks && !no_path)
        path_views_write(&path, &(struct buffer){0}, &filter->writer);
    path_free(&path);
    roofs_free(&changes.roofs);
    buffer_free(&scratch);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    scope_prepare(&settings.scope);
    changes_parse(&given, settings.gpu, settings.host);
    filter_run(&settings.filter, paths, NEEDS_ORDERED_EVENTS, replay_source);
    return 0;
}
