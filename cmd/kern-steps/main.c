/* kern-steps: tags GPU work with the step, and its phase, in which it was launched. */
#include "base/error.h"
#include "pending_tags.h"
#include "ranges/domains.h"

static struct {
    struct filter_options filter;
    struct list patterns, rules, domains;
    int64_t memory;
} settings = {.memory = DEFAULT_MEMORY};

static struct rules rules;

static const struct option options[] = {
    OPTION_STRINGS(0, "step", &settings.patterns, "PATTERN",
                   "steps are the ranges whose names match, and no others"),
    OPTION_STRINGS(0, "step-rules", &settings.rules, "FILE",
                   "try these rules before the installed ones"),
    OPTION_DOMAIN(&settings.domains),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "kern-steps",
    .operands = "[STREAM...]",
    .summary = "Give GPU work the step in which it was launched, and its phase (prefill, decode, "
               "mixed or idle) where the step's name tells it. List the steps.",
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

static void consider_range(struct source *source, const struct record *range)
{
    struct reading reading = rules_read_name(&rules, record_text(range, FIELD_NAME));

    if (reading.rank == RANK_NONE || reading.rank < source->rank)
        return;
    if (reading.rank > source->rank) {
        source->rank = reading.rank;
        steps_free(&source->steps);
        steps_init(&source->steps, memory_share());
        pending_release(&source->pending, false);
        if (reading.rank == RANK_FALLBACK)
            pending_hold(&source->pending, memory_share());
    }
    steps_mark(&source->steps, range, reading);
}

static void tag_source(struct filter *filter)
{
    struct source source = {.domains.wanted = &settings.domains, .pending.filter = filter};
    bool has_work = false;

    steps_init(&source.steps, memory_share());
    for (const struct record *record; (record = filter_next(filter));) {
        struct tag tag = {NO_STEP};

        has_work |= kind_is_gpu_work(record->kind);
        if (kind_is_gpu_work(record->kind))
            tag = steps_add_work(&source.steps, record);
        else if (may_mark_step(&source, record))
            consider_range(&source, record);
        if (!steps_replace(record) && !record_is_note(record, "no_steps"))
            pending_add(&source.pending, record, tag);
    }
    pending_release(&source.pending, true);
    domain_choice_finish(&source.domains, filter, true);
    if (source.rank != RANK_NONE)
        steps_write(&source.steps, &filter->writer);
    else if (settings.patterns.count == 0 && has_work)
        writer_info(&filter->writer, "no_steps",
                    "no steps are marked, so GPU work has no step or phase; --step names the "
                    "ranges that mark them");
    else if (settings.patterns.count > 0)
        die("%s: no range matches --step '%s'%s; 'cp-sweep | fmt-table' lists the ranges",
            filter_source(filter), settings.patterns.items[0],
            settings.patterns.count > 1 ? " or the other patterns" : "");
    steps_free(&source.steps);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    rules_init(&rules, settings.patterns, settings.rules);
    filter_run(&settings.filter, paths, NEEDS_ORDERED_EVENTS, tag_source);
    return 0;
}
