#include "facts.h"

#include <math.h>

#include "base/alloc.h"
#include "stream/selection.h"

/* 0 for what is absent, or is no length or count. */
static int64_t amount(const struct json *row, const char *column)
{
    int64_t value;

    return json_int(json_member(row, column), &value) && value > 0 ? value : 0;
}

static void set_entry(struct facts *facts, struct entry *entry, const struct json *name, int64_t ns)
{
    entry->name.size = 0;
    buffer_add(&entry->name, json_text(name, &facts->scratch));
    entry->ns = ns;
}

static void rank(struct facts *facts, struct ranking *ranking, const struct json *row,
                 const struct json *name, int64_t ns, int64_t count)
{
    struct entry *leaders = ranking->leaders;

    number_add(&ranking->total_ns, ns);
    if (!name || ns <= leaders[LEADERS - 1].ns)
        return;

    struct entry entry = leaders[LEADERS - 1];
    size_t at = LEADERS - 1;

    for (; at > 0 && leaders[at - 1].ns < ns; at--)
        leaders[at] = leaders[at - 1];
    set_entry(facts, &entry, name, ns);
    entry.count = count;
    entry.domain.size = 0;
    if (json_member(row, "domain"))
        buffer_add(&entry.domain, json_text(json_member(row, "domain"), &facts->scratch));
    leaders[at] = entry;
    ranking->count += ranking->count < LEADERS;
}

static void add_gpu(struct facts *facts, const struct json *row)
{
    struct gpus *gpus = json_member(row, "first_kernel_ns") ? &facts->computing : &facts->copying;
    double busy = share_of(amount(row, "busy_ns"), amount(row, "span_ns"));
    int64_t first_kernel_ns = amount(row, "first_kernel_ns");
    struct load load = {amount(row, "device"), amount(row, "compute_ns")};

    if (gpus->count == 0 || load.compute_ns < gpus->lightest.compute_ns)
        gpus->lightest = load;
    if (gpus->count == 0 || load.compute_ns > gpus->heaviest.compute_ns)
        gpus->heaviest = load;
    if (gpus->count++ == 0) {
        gpus->least_busy = busy;
        gpus->first_kernel_ns = first_kernel_ns;
    }
    gpus->least_busy = fmin(gpus->least_busy, busy);
    gpus->most_busy = fmax(gpus->most_busy, busy);
    gpus->first_kernel_ns = number_min(gpus->first_kernel_ns, first_kernel_ns);
    number_add(&gpus->span_ns, amount(row, "span_ns"));
    number_add(&gpus->busy_ns, amount(row, "busy_ns"));
    number_add(&gpus->idle_ns, amount(row, "idle_ns"));
    number_add(&gpus->host_ns, amount(row, "host_ns"));
    number_add(&gpus->kernel_busy_ns, amount(row, "kernel_busy_ns"));
    number_add(&gpus->collective_ns, amount(row, "collective_ns"));
    number_add(&gpus->exposed_ns, amount(row, "exposed_ns"));
}

static void add_step(struct facts *facts, const struct json *row)
{
    struct step step = {amount(row, "step"), amount(row, "busy_ns")};

    number_add(&step.elapsed_ns, amount(row, "idle_ns"));
    if (step.elapsed_ns == 0)
        return;
    ALLOC_GROW(facts->steps, facts->step_capacity, facts->step_count + 1);
    facts->steps[facts->step_count++] = step;
}

static void add_cause(struct facts *facts, const struct json *row)
{
    const struct json *name = json_member(row, "cause");
    struct cause *cause = json_string_is(name, "not launched yet") ? &facts->late
                          : json_string_is(name, "queued")         ? &facts->queued
                                                                   : &facts->unlaunched;

    *cause = (struct cause){amount(row, "gaps"), amount(row, "idle_ns"), amount(row, "stall_ns"),
                            amount(row, "longest_ns")};
}

/* Of two with the same time, the later began later, and is the narrower. */
static void add_holder(struct facts *facts, const struct json *name, int64_t under_ns)
{
    struct entry *holders = facts->holders;

    if (holders[1].ns && under_ns > holders[1].ns)
        return;
    set_entry(facts, &holders[1], name, under_ns);
    if (holders[0].ns == 0 || under_ns <= holders[0].ns) {
        struct entry wider = holders[0];

        holders[0] = holders[1];
        holders[1] = wider;
    }
}

/* The causes come first, so the whole idle time is known. */
static void add_idle_range(struct facts *facts, const struct json *row)
{
    const struct json *name = json_member(row, "domain") ? json_member(row, "name") : NULL;
    int64_t under_ns = amount(row, "under_ns");
    double launched_ns = (double)facts->late.idle_ns + (double)facts->queued.idle_ns;

    rank(facts, &facts->idle_ranges, row, name, amount(row, "idle_ns"), 0);
    if (!name)
        number_add(&facts->unranged_ns, amount(row, "idle_ns"));
    else if (2 * (double)under_ns > launched_ns)
        add_holder(facts, name, under_ns);
}

/* A device that starts after another's first kernel does not wait for the host alone. */
static void add_gap(struct facts *facts, const struct json *row)
{
    const struct json *range = json_member(row, "range");
    int64_t dur_ns = amount(row, "dur_ns");

    if (range && json_string_is(json_member(row, "cause"), "first") &&
        dur_ns <= facts_gpus(facts)->first_kernel_ns)
        set_entry(facts, &facts->lead_in, range, dur_ns);
    if (range && json_string_is(json_member(row, "cause"), "none"))
        set_entry(facts, &facts->lead_out, range, dur_ns);
}

/* A table that was saved without own time still has the summed durations. */
static int64_t own_time(const struct json *row, const char *summed)
{
    return amount(row, json_member(row, "own_ns") ? "own_ns" : summed);
}

static void add_class(struct facts *facts, const struct json *row)
{
    rank(facts, &facts->classes, row, json_member(row, "class"), own_time(row, "kernel_ns"),
         amount(row, "kernels"));
}

static void add_kernel(struct facts *facts, const struct json *row)
{
    rank(facts, &facts->kernels, row, json_member(row, "name"), own_time(row, "total_ns"),
         amount(row, "count"));
}

static void add_copy(struct facts *facts, const struct json *row)
{
    rank(facts, &facts->copies, row, json_member(row, "name"), amount(row, "total_ns"),
         amount(row, "count"));
}

static void add_range(struct facts *facts, const struct json *row)
{
    facts->launches_work |= amount(row, "kernel_ns") || amount(row, "copy_ns");
    rank(facts, &facts->host_ranges, row, json_member(row, "name"), amount(row, "self_ns"),
         amount(row, "count"));
}

static void add_selection(struct facts *facts, const struct json *row)
{
    number_add(&facts->dropped_ns, amount(row, "dropped_between_ns"));
}

static const struct {
    const char *table;
    void (*add)(struct facts *facts, const struct json *row);
} readers[] = {
    {"gpu", add_gpu},           {"steps", add_step},
    {"idle_causes", add_cause}, {"idle_ranges", add_idle_range},
    {"classes", add_class},     {"kernels", add_kernel},
    {"copies", add_copy},       {"ranges", add_range},
    {"idle_gaps", add_gap},     {SELECTION_TABLE, add_selection},
};

void facts_add(struct facts *facts, const struct record *record)
{
    if (record->kind == KIND_PROFILE) {
        facts->recording_ns = amount(record_json(record), "dur_ns");
        facts->python_frames =
            json_is(json_member(record_json(record), "python_frames"), JSON_TRUE);
    } else if (record->kind == KIND_TABLE) {
        facts->has_verdict |= record_is_table(record, "verdict");
        facts->has_gpu_table |= record_is_table(record, "gpu");
    } else if (record->kind == KIND_ROW) {
        for (size_t i = 0; i < COUNT_OF(readers); i++)
            if (record_is_row(record, readers[i].table))
                readers[i].add(facts, record_json(record));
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
    facts->lead_in.ns = facts->lead_out.ns = facts->recording_ns = 0;
    facts->step_count = 0;
}

const struct entry *facts_holder(const struct facts *facts)
{
    const struct entry *narrow = &facts->holders[0], *wider = &facts->holders[1];
    bool is_named_anyway =
        text_equal(buffer_text(&narrow->name), buffer_text(&facts->idle_ranges.leaders[0].name));

    /* A range that adds next to nothing to the innermost is what the program calls it. */
    return is_named_anyway && wider->ns && share_of(narrow->ns, wider->ns) > 0.95 ? wider : narrow;
}

void facts_free(struct facts *facts)
{
    struct ranking *rankings[] = {&facts->idle_ranges, &facts->classes, &facts->kernels,
                                  &facts->copies, &facts->host_ranges};

    for (size_t i = 0; i < COUNT_OF(rankings); i++)
        for (size_t j = 0; j < LEADERS; j++) {
            buffer_free(&rankings[i]->leaders[j].name);
            buffer_free(&rankings[i]->leaders[j].domain);
        }
    buffer_free(&facts->holders[0].name);
    buffer_free(&facts->holders[1].name);
    buffer_free(&facts->lead_in.name);
    buffer_free(&facts->lead_out.name);
    buffer_free(&facts->scratch);
    free(facts->steps);
}
