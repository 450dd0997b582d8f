#include "graph/path_tables.h"

#include "graph/blocking_calls.h"
#include "graph/path_views.h"
#include "kernels/stem.h"
#include "stream/notes.h"
#include "table/row_writer.h"
#include "text/words.h"

#define CAUSES_TABLE "critical"

bool path_tables_replace(const struct record *record)
{
    if (record->kind == KIND_NOTE)
        return record_is_note(record, "lost_work") || record_is_note(record, "corrupt_duration") ||
               record_is_note(record, "no_path");
    return path_views_replace(record) || text_is(record_table(record), "critical") ||
           text_starts(record_table(record), TEXT("critical_")) ||
           text_is(record_table(record), "blocking_calls");
}

static void write_notes(const struct recording *recording, struct writer *writer)
{
    const struct recording_counts *counts = &recording->counts;
    struct buffer name = {0};

    warn_of_count(writer, "lost_work", counts->lost,
                  "the recorder lost the GPU work of %lld launch call%s, so GPU time is too "
                  "low and idle time too high; record fewer steps, or with larger buffers");
    if (counts->corrupt == 0)
        return;
    kernel_add_short_name(&name, intern_text(&recording->work_names, counts->first_corrupt_name),
                          64);
    writer_warning(writer, "corrupt_duration",
                   "%lld corrupt duration%s, such as %s for %s, which outlasts what came after "
                   "it; the critical path ends it there, and other tables count it "
                   "in full",
                   (long long)counts->corrupt, number_plural(counts->corrupt),
                   words_time((double)counts->first_corrupt_ns).text, buffer_string(&name));
    buffer_free(&name);
}

static void put_time(struct rows *rows, const struct path *path, struct path_time time)
{
    PUT(rows, cell_of_int(path_typical(path, time.judged_ns)), "step_ns", path_typical_title(path),
        "ns", "sum", .share = true, .spread = strcmp(rows->spec.id, CAUSES_TABLE) == 0,
        .help = "mean of the ordinary steps; without steps, all from the first launch on");
    PUT(rows, cell_of_int(time.ns), "ns", "Whole run", "ns", "sum",
        .help = "on the path through the whole recording");
}

static void write_causes(const struct path *path, struct writer *writer)
{
    struct rows rows = {writer, {CAUSES_TABLE, "Critical path", .sort = {"step_ns", "ns"}}};

    for (size_t i = 0; i < CAUSE_COUNT; i++) {
        if (path->causes[i].ns == 0)
            continue;
        PUT(&rows, cell_of_string(cause_names[i]), "cause", "Cause", .key = true, .event = "cause");
        put_time(&rows, path, path->causes[i]);
        rows_next(&rows);
    }
    rows_finish(&rows);
}

static void put_typical(struct rows *rows, const struct path *path, int64_t judged_ns,
                        const char *name, const char *title)
{
    PUT(rows, cell_of_int(path_typical(path, judged_ns)), name, title, "ns");
}

static void put_count(struct rows *rows, int64_t count, const char *name, const char *title)
{
    PUT(rows, cell_of_int(count), name, title, .merge = "sum", .detail = count == 0);
}

static void write_basis(const struct path *path, struct writer *writer)
{
    const struct recording *recording = &path->graph.recording;
    const struct recording_counts *counts = &recording->counts;
    struct rows rows = {writer, {"critical_basis", "What the path rests on", .layout = "card"}};
    int64_t processes = 0;

    for (size_t i = 0; i < recording->process_count; i++)
        processes += recording->processes[i].may_end;
    PUT(&rows, cell_of_int(path->end_ns - path->start_ns), "ns", "Recording", "ns", "sum");
    PUT(&rows, cell_of_int(path->inferred.ns), "inferred_ns", "Of that, inferred", "ns", "sum");
    PUT(&rows, cell_of_int(path->backlog_ns), "backlog_ns", "Waits for earlier work", "ns", "sum",
        .detail = path->backlog_ns == 0);
    put_count(&rows, path->judged_steps, "steps", "Steps judged");
    put_typical(&rows, path, path->judged_ns, "step_ns", path_typical_title(path));
    put_typical(&rows, path, path->inferred.judged_ns, "step_inferred_ns", "Of that, inferred");
    put_typical(&rows, path, path->stall_ns, "step_stall_ns", "Of that, in the host's stalls");
    put_count(&rows, path_typical(path, path->launches), "step_launches", "Launch calls in it");
    put_count(&rows, processes, "processes", "Processes with GPU work");
    put_count(&rows, counts->work, "work", "GPU operations");
    put_count(&rows, counts->replayed, "replayed", "Replayed by graphs");
    put_count(&rows, counts->work - counts->launched, "unlaunched", "Without a launch");
    put_count(&rows, counts->lost + counts->untimed, "lost", "Launches that lost their work");
    put_count(&rows, counts->captured, "captured", "Launches captured into graphs");
    put_count(&rows, counts->corrupt, "corrupt", "Corrupt durations");
    PUT(&rows, cell_of_bool(path_is_of_capture(path)), "is_capture", "Only a capture",
        .detail = true);
    PUT(&rows, cell_of_bool(recording->has_waits), "has_waits", "Blocking calls recorded");
    rows_next(&rows);
    rows_finish(&rows);
}

/* `step` is NULL for the time outside all steps. */
static void write_step(struct rows *rows, const struct path *path, const struct run_step *step,
                       const struct step_time *time)
{
    static const char *const reasons[] = {
        [STEP_ODD] = "odd", [STEP_LOST_WORK] = "lost work", [STEP_CAPTURES] = "capture"};
    static const char *const columns[CAUSE_COUNT][2] = {
        {"host_ns", "Host"},     {"latency_ns", "Launch"},        {"queue_ns", "Queue"},
        {"kernel_ns", "Kernel"}, {"collective_ns", "Collective"}, {"copy_ns", "Copy"},
        {"wake_ns", "Wake"},     {"unrecorded_ns", "Unrecorded"}};
    const struct recording *recording = &path->graph.recording;
    int64_t ns = 0;

    for (size_t i = 0; i < CAUSE_COUNT; i++)
        ns += time->causes[i];
    if (ns == 0)
        return;
    PUT(rows, cell_if(step, cell_of_int(step ? step->number : 0)), "step", "Step", .key = true,
        .event = "step", .detail = true);
    PUT(rows,
        cell_of_text(step ? intern_text(&recording->span_names, step->name) : TEXT("(no step)")),
        "name", "Name");
    PUT(rows, cell_of_int(ns), "ns", "Path", "ns", "sum");
    for (size_t i = 0; i < CAUSE_COUNT; i++)
        PUT(rows, cell_of_int(time->causes[i]), columns[i][0], columns[i][1], "ns", "sum",
            .detail = path->causes[i].ns < (path->end_ns - path->start_ns) / 100);
    PUT(rows, cell_of_int(time->scope_ns), "selected_ns", "Selected", "ns", "sum", .detail = true);
    PUT(rows, cell_of_string(reasons[time->state]), "set_aside", "Set aside");
    rows_next(rows);
}

static void write_steps(const struct path *path, struct writer *writer)
{
    const struct recording *recording = &path->graph.recording;
    struct rows rows = {writer, {"critical_steps", "The path in each step"}};

    for (size_t i = 0; i < recording->step_count; i++)
        write_step(&rows, path, &recording->steps[i], &path->steps[i]);
    if (recording->step_count)
        write_step(&rows, path, NULL, &path->no_step);
    rows_finish(&rows);
}

static void write_work(struct rows *rows, const struct path *path, const struct work_time *work)
{
    PUT(rows, cell_of_int(work->count), "count", "Count", .merge = "sum", .detail = true);
    PUT(rows, cell_of_int(path_typical(path, work->judged_count)), "step_count", "Count");
    put_time(rows, path, work->time);
    rows_next(rows);
}

static void write_classes_and_kernels(const struct path *path, struct writer *writer)
{
    const struct intern *labels = &path->graph.recording.labels;
    const struct intern *names = &path->graph.recording.work_names;
    struct rows by_class = {writer,
                            {"critical_classes", "Classes on the path", .sort = {"step_ns", "ns"}}};
    struct rows by_name = {
        writer, {"critical_kernels", "GPU work on the path", .sort = {"step_ns", "ns"}, .top = 10}};

    for (uint32_t id = 0; id < labels->count; id++) {
        if (path->classes[id].count == 0)
            continue;
        PUT(&by_class, cell_of_text(intern_text(labels, id)), "class", "Class", .key = true,
            .event = "class");
        write_work(&by_class, path, &path->classes[id]);
    }
    rows_finish(&by_class);
    for (uint32_t id = 0; id < names->count; id++) {
        if (path->work[id].count == 0)
            continue;
        PUT(&by_name, cell_of_text(intern_text(labels, intern_scope(names, id))), "class", "Class",
            .key = true);
        PUT(&by_name, cell_of_text(intern_text(names, id)), "name", "Kernel", .key = true,
            .event = "name");
        write_work(&by_name, path, &path->work[id]);
    }
    rows_finish(&by_name);
}

static void write_span(struct rows *rows, const struct path *path, struct text domain,
                       struct text name, const struct span_time *time)
{
    if (time->under.ns == 0)
        return;
    PUT(rows, cell_if_any(domain), "domain", "Domain", .key = true, .event = "domain");
    PUT(rows, cell_of_text(name), "name", "Range or call", .key = true, .event = "name");
    put_time(rows, path, time->self);
    PUT(rows, cell_of_int(path_typical(path, time->under.judged_ns)), "step_under_ns", "Under",
        "ns", "sum", .overlaps = true,
        .help = "of the judged time, with the ranges and calls inside it");
    PUT(rows, cell_of_int(time->under.ns), "under_ns", "Under, in all", "ns", "sum",
        .overlaps = true, .detail = true);
    rows_next(rows);
}

static void write_spans(const struct path *path, struct writer *writer)
{
    const struct recording *recording = &path->graph.recording;
    struct rows rows = {
        writer, {"critical_ranges", "The host on the path", .sort = {"step_ns", "ns"}, .top = 10}};

    for (uint32_t id = 0; id < recording->span_names.count; id++)
        write_span(&rows, path, intern_text(&recording->labels, recording->spans[id].domain),
                   intern_text(&recording->span_names, id), &path->spans[id]);
    write_span(&rows, path, TEXT(""), TEXT("(no range)"),
               &(struct span_time){path->no_span.self, path->no_span.self});
    rows_finish(&rows);
}

static void write_tables(const struct path *path, struct writer *writer)
{
    write_notes(&path->graph.recording, writer);
    write_causes(path, writer);
    write_basis(path, writer);
    write_steps(path, writer);
    write_classes_and_kernels(path, writer);
    write_spans(path, writer);
}

void path_results_write(struct path *path, const char *obstacle, struct writer *writer)
{
    if (!obstacle) {
        write_tables(path, writer);
        blocking_calls_write(&path->blocking_calls, &path->graph.recording, writer);
    } else if (path->graph.recording.counts.work) {
        writer_warning(writer, "no_path", "there is no critical path: %s", obstacle);
    }
}
