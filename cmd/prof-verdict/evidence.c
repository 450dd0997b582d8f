#include "evidence.h"

#include <math.h>

#include "base/alloc.h"
#include "stream/notes.h"
#include "stream/selection.h"
#include "table/row.h"
#include "table/view.h"

/* 0 for what is absent, or is no length or count. */
static int64_t amount(struct row row, const char *column)
{
    return number_max(row_int(row, column, 0), 0);
}

/* A row whose `key` is NULL or absent counts only in the total. */
static void rank(struct ranking *ranking, struct row row, const char *key, int64_t ns,
                 int64_t count)
{
    struct entry *leaders = ranking->leaders;

    number_add(&ranking->total_ns, ns);
    ranking->rows++;
    if (!key || !row_has(row, key) || ns <= leaders[LEADERS - 1].ns)
        return;

    struct entry entry = leaders[LEADERS - 1];
    size_t at = LEADERS - 1;

    for (; at > 0 && leaders[at - 1].ns < ns; at--)
        leaders[at] = leaders[at - 1];
    entry.ns = ns;
    entry.count = count;
    entry.name.size = entry.domain.size = 0;
    buffer_add(&entry.name, row_text(row, key));
    buffer_add(&entry.domain, row_text(row, "domain"));
    leaders[at] = entry;
    ranking->count += ranking->count < LEADERS;
}

static void add_gpu(struct facts *facts, struct row row)
{
    struct gpus *gpus = row_has(row, "first_kernel_ns") ? &facts->computing : &facts->copying;
    double busy = share_of(amount(row, "busy_ns"), amount(row, "span_ns"));
    int64_t before_ns = amount(row, "before_ns");
    struct load load = {amount(row, "device"), amount(row, "compute_ns")};

    if (gpus->count == 0 || load.compute_ns < gpus->lightest.compute_ns)
        gpus->lightest = load;
    if (gpus->count == 0 || load.compute_ns > gpus->heaviest.compute_ns)
        gpus->heaviest = load;
    if (gpus->count++ == 0) {
        gpus->least_busy = busy;
        gpus->before_ns = before_ns;
    }
    gpus->least_busy = fmin(gpus->least_busy, busy);
    gpus->most_busy = fmax(gpus->most_busy, busy);
    gpus->before_ns = number_min(gpus->before_ns, before_ns);
    number_add(&gpus->span_ns, amount(row, "span_ns"));
    number_add(&gpus->busy_ns, amount(row, "busy_ns"));
    number_add(&gpus->idle_ns, amount(row, "idle_ns"));
    number_add(&gpus->host_ns, amount(row, "host_ns"));
    number_add(&gpus->kernel_busy_ns, amount(row, "kernel_busy_ns"));
    number_add(&gpus->collective_ns, amount(row, "collective_ns"));
    number_add(&gpus->exposed_ns, amount(row, "exposed_ns"));
}

static void add_step(struct facts *facts, struct row row)
{
    int64_t ts_ns = amount(row, "ts_ns");

    facts->first_step_ns = facts->step_count++ ? number_min(facts->first_step_ns, ts_ns) : ts_ns;
    ALLOC_GROW(facts->step_spans, facts->span_capacity, facts->span_count + 1);
    facts->step_spans[facts->span_count++] =
        (struct step_span){amount(row, "step"), ts_ns, amount(row, "dur_ns")};
    if (row_has(row, "phase"))
        intern_add(&facts->phases, 0, row_text(row, "phase"));
    facts->has_inferred_steps |= row_is(row, "inferred", "true");
}

static void add_idle_cause(struct facts *facts, struct row row)
{
    bool is_late = row_is(row, "cause", "not launched yet");

    *(is_late                          ? &facts->late_ns
      : row_is(row, "cause", "queued") ? &facts->queued_ns
                                       : &facts->unlaunched_ns) = amount(row, "idle_ns");
    if (is_late)
        facts->late_stall_ns = amount(row, "stall_ns");
}

/* A table that was saved without own time still has the summed durations. */
static int64_t own_time(struct row row, const char *summed)
{
    return amount(row, row_has(row, "own_ns") ? "own_ns" : summed);
}

static void add_class(struct facts *facts, struct row row)
{
    rank(&facts->classes, row, "class", own_time(row, "kernel_ns"), amount(row, "kernels"));
}

static void add_kernel(struct facts *facts, struct row row)
{
    rank(&facts->kernels, row, "name", own_time(row, "total_ns"), amount(row, "count"));
}

static void add_copy(struct facts *facts, struct row row)
{
    rank(&facts->copies, row, "name", amount(row, "total_ns"), amount(row, "count"));
}

static void add_range(struct facts *facts, struct row row)
{
    facts->launches_work |= amount(row, "kernel_ns") || amount(row, "copy_ns");
    rank(&facts->host_ranges, row, "name", amount(row, "self_ns"), amount(row, "count"));
}

static void add_selection(struct facts *facts, struct row row)
{
    facts->is_selection = true;
    number_add(&facts->dropped_ns,
               number_max(amount(row, "dropped_between_ns"), amount(row, "host_between_ns")));
}

static void add_path_cause(struct facts *facts, struct row row)
{
    struct path_facts *path = &facts->path;
    const struct {
        const char *cause;
        int64_t *ns;
    } parts[] = {{"host", &path->host_ns},     {"launch", &path->launch_ns},
                 {"wake", &path->launch_ns},   {"queue", &path->queue_ns},
                 {"kernel", &path->kernel_ns}, {"collective", &path->collective_ns},
                 {"copy", &path->copy_ns},     {"unrecorded", &path->unrecorded_ns}};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (row_is(row, "cause", parts[i].cause))
            number_add(parts[i].ns, amount(row, "step_ns"));
    if (row_is(row, "cause", "kernel"))
        path->all_kernel_ns = amount(row, "ns");
}

static void add_path_basis(struct facts *facts, struct row row)
{
    struct path_facts *path = &facts->path;

    path->is_found = true;
    path->step_ns = amount(row, "step_ns");
    path->steps = amount(row, "steps");
    path->inferred_ns = amount(row, "step_inferred_ns");
    path->stall_ns = amount(row, "step_stall_ns");
    path->launches = amount(row, "step_launches");
    path->backlog_ns = amount(row, "backlog_ns");
    path->processes = amount(row, "processes");
    path->work = amount(row, "work");
    path->replayed = amount(row, "replayed");
    path->unlaunched = amount(row, "unlaunched");
    path->lost = amount(row, "lost");
    path->captured = amount(row, "captured");
    path->corrupt = amount(row, "corrupt");
    path->is_capture = row_is(row, "is_capture", "true");
    path->has_waits = row_is(row, "has_waits", "true");
}

static void add_path_step(struct facts *facts, struct row row)
{
    struct path_facts *path = &facts->path;
    struct ranking *steps = row_is(row, "set_aside", "odd")       ? &path->odd_steps
                            : row_is(row, "set_aside", "capture") ? &path->capturing_steps
                                                                  : &path->lost_steps;

    if (row_has(row, "set_aside"))
        rank(steps, row, "name", amount(row, "selected_ns"), amount(row, "step"));
}

/* It ranks them by how often the path came back to the host there. */
static void add_blocking_call(struct facts *facts, struct row row)
{
    rank(&facts->path.waits, row, row_has(row, "op") ? "op" : "call", amount(row, "critical"), 0);
}

static void add_path_class(struct facts *facts, struct row row)
{
    rank(&facts->path.classes, row, "class", amount(row, "step_ns"), 0);
}

static void add_path_kernel(struct facts *facts, struct row row)
{
    bool is_copy = row_is(row, "class", "memcpy") || row_is(row, "class", "memset");

    rank(is_copy ? &facts->path.copies : &facts->path.kernels, row, "name", amount(row, "step_ns"),
         amount(row, "step_count"));
}

static void add_path_range(struct facts *facts, struct row row)
{
    const char *key = row_has(row, "domain") ? "name" : NULL;

    if (!key)
        facts->path.unranged_ns = amount(row, "step_ns");
    rank(&facts->path.ranges, row, key, amount(row, "step_ns"), 0);
    rank(&facts->path.unjudged_ranges, row, key,
         number_max(amount(row, "ns") - amount(row, "step_ns"), 0), 0);
}

static void add_gain(struct facts *facts, struct row row)
{
    if (facts->gain_count == GAIN_LIMIT)
        return;

    struct gain *gain = &facts->gains[facts->gain_count++];

    buffer_add(&gain->target, row_text(row, "target"));
    buffer_add(&gain->class, row_text(row, "class"));
    buffer_add(&gain->name, row_text(row, "name"));
    gain->ns = amount(row, "step_gain_ns");
}

static const struct {
    const char *table;
    void (*add)(struct facts *facts, struct row row);
} readers[] = {
    {"gpu", add_gpu},
    {"steps", add_step},
    {"idle_causes", add_idle_cause},
    {"classes", add_class},
    {"kernels", add_kernel},
    {"copies", add_copy},
    {"ranges", add_range},
    {SELECTION_TABLE, add_selection},
    {"critical", add_path_cause},
    {"critical_basis", add_path_basis},
    {"critical_steps", add_path_step},
    {"critical_classes", add_path_class},
    {"critical_kernels", add_path_kernel},
    {"critical_ranges", add_path_range},
    {"blocking_calls", add_blocking_call},
    {"what_if", add_gain},
};

/* The view of the path links each cause to its longest piece. */
static void add_pieces(struct facts *facts, const struct json *links)
{
    static const char *const causes[PIECE_COUNT] = {"kernel", "collective", "copy",
                                                    "host",   "queue",      "unrecorded"};

    JSON_EACH_ITEM (link, links) {
        struct row place = {.json = json_member(link, "place"), .scratch = &facts->scratch};

        for (size_t i = 0; i < COUNT_OF(causes); i++)
            if (row_is(place, "cause", causes[i]))
                facts->path.pieces[i] = (struct place){"cause",
                                                       text_of(causes[i]),
                                                       .has_start = true,
                                                       .has_length = true,
                                                       row_int(place, "ts_ns", 0),
                                                       amount(place, "dur_ns")};
    }
}

void facts_add(struct facts *facts, const struct record *record)
{
    if (record->kind == KIND_PROFILE) {
        struct row profile = row_of_record(record, &facts->scratch);

        facts->recording_ns = amount(profile, "dur_ns");
        facts->python_frames = row_is(profile, "python_frames", "true");
        facts->is_xla = row_is(profile, "type", "xla");
    } else if (record_is_note(record, NOTE_UNKNOWN_LANES)) {
        facts->has_unknown_lanes = true;
    } else if (record_is_view_of(record, "critical")) {
        add_pieces(facts, json_member(record_json(record), "links"));
    } else if (record->kind == KIND_TABLE) {
        facts->has_gpu_table |= record_is_table(record, "gpu");
    } else if (record->kind == KIND_ROW) {
        for (size_t i = 0; i < COUNT_OF(readers); i++)
            if (record_is_row(record, readers[i].table))
                readers[i].add(facts, row_of_record(record, &facts->scratch));
    }
}

static void forget_idle_time(struct gpus *gpus)
{
    gpus->span_ns = gpus->busy_ns;
    gpus->idle_ns = gpus->host_ns = 0;
}

void facts_settle(struct facts *facts)
{
    facts->idle_is_unknown = facts->dropped_ns > facts_gpus(facts)->idle_ns / 10;
    if (!facts->idle_is_unknown)
        return;
    forget_idle_time(&facts->computing);
    forget_idle_time(&facts->copying);
    facts->step_count = 0;
}

int64_t facts_gain_ns(const struct facts *facts, const char *target)
{
    for (size_t i = 0; i < facts->gain_count; i++)
        if (gain_is(&facts->gains[i], target))
            return facts->gains[i].ns;
    return -1;
}

struct place facts_place_of_step(const struct facts *facts, int64_t number)
{
    for (size_t i = 0; i < facts->span_count; i++) {
        const struct step_span *span = &facts->step_spans[i];

        if (span->number == number && span->dur_ns)
            return (struct place){.has_start = true, .has_length = true, span->ts_ns, span->dur_ns};
    }
    return (struct place){0};
}

void facts_free(struct facts *facts)
{
    struct path_facts *path = &facts->path;
    struct ranking *rankings[] = {&facts->classes,     &facts->kernels,   &facts->copies,
                                  &facts->host_ranges, &path->classes,    &path->kernels,
                                  &path->copies,       &path->ranges,     &path->unjudged_ranges,
                                  &path->odd_steps,    &path->lost_steps, &path->capturing_steps,
                                  &path->waits};

    for (size_t i = 0; i < COUNT_OF(rankings); i++)
        for (size_t j = 0; j < LEADERS; j++) {
            buffer_free(&rankings[i]->leaders[j].name);
            buffer_free(&rankings[i]->leaders[j].domain);
        }
    for (size_t i = 0; i < facts->gain_count; i++) {
        buffer_free(&facts->gains[i].target);
        buffer_free(&facts->gains[i].class);
        buffer_free(&facts->gains[i].name);
    }
    free(facts->step_spans);
    intern_free(&facts->phases);
    buffer_free(&facts->scratch);
}
