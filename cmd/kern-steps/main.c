/* kern-steps: tags GPU work with the step, and its phase, in which it was launched. */
#include "base/error.h"
#include "inference.h"
#include "pending_tags.h"
#include "ranges/domains.h"

static struct {
    struct filter_options filter;
    struct list patterns, rules, domains;
    bool no_inference;
    int64_t memory;
} settings = {.memory = DEFAULT_MEMORY};

static struct rules rules;

static const struct option options[] = {
    OPTION_STRINGS(0, "step", &settings.patterns, "PATTERN",
                   "steps are the ranges whose names match, and no others"),
    OPTION_STRINGS(0, "step-rules", &settings.rules, "FILE",
                   "try these rules before the installed ones"),
    OPTION_FLAG(0, "no-inference", &settings.no_inference,
                "where no range marks steps, do not look for repetition"),
    OPTION_DOMAIN(&settings.domains),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "kern-steps",
    .operands = "[STREAM...]",
    .summary = "Give GPU work the step in which it was launched, and its phase (prefill, decode, "
               "mixed or idle) where the step's name tells it. Where no range marks steps, find "
               "them by repetition. List the steps.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode trace.json.gz | kern-steps | fmt-table\n"
                "prof-decode run.sqlite | kern-steps --step '^Step$' | fmt-table",
};

struct source {
    struct domain_choice domains;
    bool has_own_domains; /* the program made them, so their names say nothing */
    enum rank rank;       /* the highest so far */
    struct steps steps;
    struct inference inference; /* it runs while there is no mark */
    struct pending pending;
};

/* These are most of a PyTorch trace, and never mark a step. */
static bool is_bulky(struct text domain)
{
    return text_is(domain, "op") || text_is(domain, "python") || text_is(domain, "api") ||
           text_is(domain, "module");
}

static bool may_mark_step(struct source *source, const struct record *record)
{
    source->has_own_domains |= record->kind == KIND_DOMAIN;
    return domain_choice_takes(&source->domains, record) &&
           (settings.domains.count || source->has_own_domains || !is_bulky(record_domain(record)));
}

/* Small, since a temporary file turns out to be quicker than fresh memory. */
static size_t memory_share(void)
{
    return (size_t)settings.memory / 16;
}

/* Writes what was held back. Without `keep_tags`, it all came before the first true step. */
static void release(struct source *source, bool keep_tags)
{
    for (const struct work *work; (work = pending_next(&source->pending));)
        pending_finish(&source->pending,
                       keep_tags ? steps_settle(&source->steps, work) : (struct tag){NO_STEP});
}

static void add_mark(struct source *source, const struct record *range,
                     const struct reading *reading, enum rank rank)
{
    if (rank > source->rank) {
        source->rank = rank;
        release(source, false);
        inference_free(&source->inference);
        steps_free(&source->steps);
        steps_init(&source->steps, memory_share());
    }
    if (!steps_runs_beside(&source->steps, range, reading))
        steps_mark(&source->steps, range, *reading);
    if (source->rank > RANK_FALLBACK && source->steps.doubting == 0)
        release(source, true);
}

static void add_other(struct source *source, const struct record *record)
{
    const struct reading *reading =
        may_mark_step(source, record) ? rules_read_event(&rules, record) : NULL;
    enum rank rank = reading ? reading->rank : RANK_NONE;

    if (reading && record_has(record, FIELD_STEP_NUM) && settings.patterns.count == 0)
        rank = RANK_RULE;
    if (rank != RANK_NONE && rank >= source->rank)
        add_mark(source, record, reading, rank);
    else if (source->inference.events && kind_is_event(record->kind) &&
             !steps_runs_beside(&source->steps, record,
                                reading && reading->hint == HINT_ITERATION ? reading : NULL))
        inference_add(&source->inference, &source->steps, record, reading);
    if (kind_is_event(record->kind) || !steps_replace(record))
        pending_add(&source->pending, record);
}

/* Inferred steps and those of a fallback rule stand only if no better mark ever comes. */
static void add_work(struct source *source, const struct record *record)
{
    struct work work = steps_read_work(&source->steps, record);

    if (source->inference.events) {
        if (!steps_runs_beside(&source->steps, record, NULL))
            inference_add(&source->inference, &source->steps, record,
                          rules_read_event(&rules, record));
    } else {
        work.tag = steps_add_work(&source->steps, &work, record_text(record, FIELD_NAME));
    }

    bool may_change = source->rank == RANK_FALLBACK || work.tag.is_doubtful;

    if (source->inference.events || (may_change && !settings.filter.no_events))
        pending_hold(&source->pending);
    pending_add_work(&source->pending, record, &work);
}

static void tag_iterations(struct source *source)
{
    source->steps.go_by_start = !source->inference.has_launches;
    for (const struct work *work; (work = pending_next(&source->pending));) {
        if (work->has_time)
            inference_mark_until(&source->inference, &source->steps, work->ts_ns);
        pending_finish(&source->pending, steps_add_work(&source->steps, work, TEXT("")));
    }
    inference_write_note(&source->inference, &source->pending.filter->writer);
}

static void tag_source(struct filter *filter)
{
    struct source source = {.domains.wanted = &settings.domains,
                            .pending = {filter, memory_share()}};
    bool has_work = false;

    steps_init(&source.steps, memory_share());
    if (!settings.no_inference && settings.patterns.count == 0)
        inference_init(&source.inference, memory_share());
    for (const struct record *record; (record = filter_next(filter));) {
        has_work |= kind_is_gpu_work(record->kind);
        if (kind_is_gpu_work(record->kind))
            add_work(&source, record);
        else
            add_other(&source, record);
    }
    if (source.inference.events && inference_run(&source.inference))
        tag_iterations(&source);
    release(&source, true);
    domain_choice_finish(&source.domains, filter, true);
    if (source.steps.stepping > 0)
        steps_write(&source.steps, &filter->writer);
    else if (settings.patterns.count == 0 && has_work)
        writer_info(&filter->writer, "no_steps",
                    "no steps are marked%s, so GPU work has no step or phase; --step names the "
                    "ranges that mark them",
                    settings.no_inference ? "" : " and no iterations were found");
    else if (settings.patterns.count > 0)
        die("%s: no range matches --step '%s'%s; 'cp-sweep | fmt-table' lists the ranges",
            filter_source(filter), settings.patterns.items[0],
            settings.patterns.count > 1 ? " or the other patterns" : "");
    inference_free(&source.inference);
    steps_free(&source.steps);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    rules_init(&rules, settings.patterns, settings.rules);
    filter_run(&settings.filter, paths, NEEDS_ORDERED_EVENTS, tag_source);
    return 0;
}
