#include "plan.h"

#include <sys/stat.h>

#include "base/error.h"
#include "base/tasks.h"
#include "each.h"
#include "io/progress.h"
#include "run/locate.h"

#define JOB_MEMORY "4G"
#define READ_TWICE "%s: is a pipe, and the recipe would read it twice; name a file"

static struct examined *entry_of(struct plan *plan, const struct parameter *path)
{
    return &plan->examined[path - plan->recipe->parameters.items];
}

static struct contents examine(struct plan *plan, const struct parameter *path)
{
    struct examined *entry = entry_of(plan, path);

    if (entry->path || (plan->is_dry_run && contents_is_pipe(path->values.items[0])))
        return entry->contents;
    entry->path = path->values.items[0];
    for (size_t i = 0; i < PARAMETER_LIMIT; i++)
        if (plan->examined[i].pipe.name && strcmp(plan->examined[i].path, entry->path) == 0)
            die("only one operand can be %s", input_name_of(entry->path));
    return entry->contents = contents_of(entry->path, &entry->pipe);
}

static bool passes(struct plan *plan, const struct parameter *parameter, const char *value)
{
    struct list items = {0};

    if (!value || !parameter_is_set(parameter))
        return parameter_is_set(parameter);
    if (parameter->type == TYPE_CHOICE)
        return strcmp(parameter->values.items[0], value) == 0;
    if (parameter->type == TYPE_PATH && (strcmp(value, "job") == 0 || parameter_is_job(parameter)))
        return strcmp(value, "job") == 0 && parameter_is_job(parameter);
    if (parameter->type == TYPE_PATH && strcmp(value, "msop-folder") == 0)
        return contents_is_folder(parameter->values.items[0]) && examine(plan, parameter).is_msop;
    if (parameter->type == TYPE_PATH)
        return strcmp(value, "msop") == 0 ? examine(plan, parameter).is_msop
                                          : examine(plan, parameter).is_annotated;
    for (size_t i = 0; i < parameter->values.count; i++)
        list_add_split(&items, parameter->values.items[i]);

    bool is_listed = list_has(&items, text_of(value));

    list_free(&items);
    return is_listed;
}

static bool any_passes(struct plan *plan, const struct test *test)
{
    while (test && !passes(plan, test->parameter, test->value))
        test = test->next;
    return test != NULL;
}

static bool holds(struct plan *plan, struct condition condition)
{
    return (!condition.any || any_passes(plan, condition.any)) && !any_passes(plan, condition.none);
}

/* A word is written once for each value of a repeated operand in it. */
static size_t count_copies(const struct piece *piece)
{
    for (; piece; piece = piece->next) {
        const struct parameter *parameter = piece->parameter;

        if (parameter && parameter->is_operand && parameter->repeated &&
            (parameter->values.count > 0 || !piece->text.data))
            return parameter->values.count;
    }
    return 1;
}

static void add_piece(struct buffer *word, const struct piece *piece, size_t copy)
{
    const struct parameter *parameter = piece->parameter;

    if (!parameter || parameter->values.count == 0)
        buffer_add(word, piece->text);
    else if (parameter->type != TYPE_LIST)
        buffer_add_string(word, parameter->values.items[parameter->repeated ? copy : 0]);
    else
        for (size_t i = 0; i < parameter->values.count; i++)
            buffer_printf(word, "%s%s", i ? "," : "", parameter->values.items[i]);
}

static void add_template(struct list *words, const struct piece *pieces)
{
    for (size_t copy = 0, copies = count_copies(pieces); copy < copies; copy++) {
        struct buffer word = {0};

        for (const struct piece *piece = pieces; piece; piece = piece->next)
            add_piece(&word, piece, copy);
        list_add(words, arena_take(&recipe_arena, &word));
    }
}

static void add_forward(struct list *words, const struct parameter *option)
{
    const char *name = arena_printf(&recipe_arena, "--%s", option->name);

    if (option->raised)
        list_add(words, name);
    for (size_t i = 0; i < option->values.count; i++) {
        list_add(words, name);
        list_add(words, option->values.items[i]);
    }
}

/* A pipeline while its stages are being added. */
struct pipeline_end {
    const struct step *last;       /* NULL before the first stage */
    const struct parameter *input; /* the path that its first stage reads; or NULL */
};

static void add_stages(struct plan *plan, const struct item *item, struct pipeline_end *end);

/* Returns the step that hands on a pipe which a condition has looked into; or NULL. */
static const struct step *add_copier(struct plan *plan, const struct parameter *path)
{
    struct examined *entry = entry_of(plan, path);
    struct step *step = &plan->steps[plan->count];

    if (!entry->pipe.name)
        return NULL;
    entry->copiers++;
    step->copies = &entry->pipe;
    list_add(&step->words, "cat");
    list_add(&step->words, entry->path);
    plan->count++;
    return step;
}

static void add_input(struct plan *plan, struct step *step, const struct item *input)
{
    struct pipeline_end end = {.input = input->parameter};

    add_stages(plan, input->inner, &end);
    if (!end.last)
        end.last = add_copier(plan, end.input);
    if (end.last)
        step->inputs[step->input_count++] = end.last;
    list_add(&step->words, end.last ? NULL : end.input->values.items[0]);
}

static void add_words(struct plan *plan, struct step *step, const struct item *word)
{
    for (; word; word = word->next) {
        if (word->kind == ITEM_TEMPLATE)
            add_template(&step->words, word->pieces);
        else if (word->kind == ITEM_FORWARD)
            add_forward(&step->words, word->parameter);
        else if (word->kind == ITEM_INPUT)
            add_input(plan, step, word);
        else
            add_words(plan, step, holds(plan, word->condition) ? word->inner : word->otherwise);
    }
}

/* A recipe that was saved with 0.1 gives kern-steps its rules as --rules. */
static void migrate_words(struct list *words)
{
    for (size_t i = 1; strcmp(words->items[0], "kern-steps") == 0 && i < words->count; i++)
        if (strcmp(words->items[i], "--rules") == 0)
            words->items[i] = "--step-rules";
}

/* prof-decode passes a stream on, and names the file if it is cut short. */
static const struct step *saved_summary_step(const struct item *stage)
{
    static struct step step;

    if (!step.path) {
        step.path = locate_program("prof-decode");
        list_add(&step.words, "prof-decode");
    }
    if (!step.path)
        yaml_die(stage->program, "cannot find prof-decode; install profpipe again");
    return &step;
}

static void add_step(struct plan *plan, const struct item *stage, struct pipeline_end *end)
{
    const char *name = stage->program->text;
    struct step step = {.path = locate_program(name), .upstream = end->last};

    if (!step.path)
        yaml_die(stage->program, "cannot find the program '%s'; %s", name,
                 strchr(name, '/') ? "check the path, and that the file is executable"
                                   : "install it beside profpipe or on PATH");
    list_add(&step.words, name);
    for (const struct item *extra = plan->recipe->stages.extras; extra; extra = extra->next)
        if (yaml_has(extra->program, name))
            add_words(plan, &step, extra->inner);
    add_words(plan, &step, stage->inner);
    migrate_words(&step.words);
    if (stage->parameter) {
        if (end->last || step.input_count)
            yaml_die(stage->program, "a stage with 'each' reads no other stage; put it first");
        step.job = &stage->parameter->found;
        step.passes_saved = saved_summary_step(stage);
    } else if (end->input && !end->last) {
        step.upstream = add_copier(plan, end->input);
        list_add(&step.words, step.upstream ? "-" : end->input->values.items[0]);
    }
    plan->steps[plan->count] = step;
    end->last = &plan->steps[plan->count++];
}

static void add_stages(struct plan *plan, const struct item *item, struct pipeline_end *end)
{
    for (; item; item = item->next) {
        if (item->kind == ITEM_BRANCH)
            add_stages(plan, holds(plan, item->condition) ? item->inner : item->otherwise, end);
        else if (holds(plan, item->condition))
            add_step(plan, item, end);
    }
}

static const struct parameter *find_option(const struct plan *plan, const char *name,
                                           enum parameter_type type)
{
    const struct parameters *all = &plan->recipe->parameters;

    for (const struct parameter *option = all->items; option < all->items + all->count; option++)
        if (option->type == type && strcmp(option->name, name) == 0)
            return option;
    return NULL;
}

/* The options memory and threads are totals for all jobs, and each run is given its share. */
static void share_among_runs(struct plan *plan)
{
    const struct parameter *memory = find_option(plan, "memory", TYPE_SIZE);
    const struct parameter *threads = find_option(plan, "threads", TYPE_COUNT);
    const struct parameter *quiet = find_option(plan, "quiet", TYPE_FLAG);
    int64_t bytes, cores = 0, jobs = 0;

    number_parse_size(
        text_of(memory && memory->values.count ? memory->values.items[0] : JOB_MEMORY), &bytes);
    if (threads && threads->values.count)
        number_parse_int(text_of(threads->values.items[0]), &cores);
    progress_quiet = quiet && quiet->raised;
    for (size_t i = 0; i < plan->count; i++)
        jobs += plan->steps[i].job != NULL;
    for (struct step *step = plan->steps; step < plan->steps + plan->count; step++) {
        if (!step->job)
            continue;

        struct each_share share = each_share(step->job->profiles.count + step->job->summaries.count,
                                             tasks_thread_count(cores), bytes / jobs);

        step->runs = share.runs;
        if (memory)
            list_add(&step->words, arena_printf(&recipe_arena, "--memory=%lldM",
                                                (long long)(share.stage_memory >> 20)));
        if (threads)
            list_add(&step->words, arena_printf(&recipe_arena, "--threads=%zu", share.threads));
    }
}

/* Two stages that read one pipe would each get a part of it. */
static void refuse_shared_pipes(const struct plan *plan, const struct step *step)
{
    bool is_shared = false;
    struct stat status;

    for (const struct step *earlier = plan->steps; step->job && earlier < step; earlier++)
        is_shared |= earlier->job == step->job;
    for (size_t i = 0; is_shared && i < step->job->profiles.count; i++) {
        const char *path = step->job->profiles.items[i];

        if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
            die(READ_TWICE, input_name_of(path));
    }
}

void plan_make(struct plan *plan, struct recipe *recipe, bool is_dry_run)
{
    *plan = (struct plan){recipe, is_dry_run};
    add_stages(plan, recipe->stages.first, &(struct pipeline_end){0});
    if (plan->count == 0)
        die("%s: these options leave no stage to run; see the recipe's conditions", recipe->path);
    share_among_runs(plan);
    for (size_t i = 0; i < plan->count; i++)
        refuse_shared_pipes(plan, &plan->steps[i]);
    for (size_t i = 0; i < PARAMETER_LIMIT; i++)
        if (plan->examined[i].pipe.name && plan->examined[i].copiers != 1)
            die(READ_TWICE, input_name_of(plan->examined[i].path));
}
