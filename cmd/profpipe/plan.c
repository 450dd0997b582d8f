#include "plan.h"

#include "base/error.h"
#include "run/locate.h"

static bool any_passes(const struct test *test)
{
    for (; test; test = test->next)
        if (test->value ? list_has(&test->parameter->values, text_of(test->value))
                        : parameter_is_set(test->parameter))
            return true;
    return false;
}

static bool holds(struct condition condition)
{
    return (!condition.any || any_passes(condition.any)) && !any_passes(condition.none);
}

/* Ends the word in the buffer, and frees the buffer. */
static void add_word(struct plan *plan, struct buffer *word)
{
    list_add(&plan->steps[plan->count].words, arena_copy(&plan->arena, buffer_text(word)).data);
    buffer_free(word);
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

static void add_template(struct plan *plan, const struct piece *pieces)
{
    for (size_t copy = 0, copies = count_copies(pieces); copy < copies; copy++) {
        struct buffer word = {0};

        for (const struct piece *piece = pieces; piece; piece = piece->next)
            add_piece(&word, piece, copy);
        add_word(plan, &word);
    }
}

static void add_flag(struct plan *plan, const char *name)
{
    struct buffer word = {0};

    buffer_printf(&word, "--%s", name);
    add_word(plan, &word);
}

static void add_forward(struct plan *plan, const struct parameter *option)
{
    if (option->raised)
        add_flag(plan, option->name);
    for (size_t i = 0; i < option->values.count; i++) {
        add_flag(plan, option->name);
        list_add(&plan->steps[plan->count].words, option->values.items[i]);
    }
}

static void add_words(struct plan *plan, const struct word *word)
{
    for (; word; word = word->next) {
        if (word->kind == WORD_TEMPLATE)
            add_template(plan, word->pieces);
        else if (word->kind == WORD_FORWARD)
            add_forward(plan, word->forwarded);
        else
            add_words(plan, holds(word->condition) ? word->then : word->otherwise);
    }
}

static void add_step(struct plan *plan, const struct stage *stage)
{
    struct step *step = &plan->steps[plan->count];
    const char *name = stage->program->text;

    step->path = locate_program(name);
    if (!step->path)
        yaml_die(stage->program, "cannot find the program '%s'; %s", name,
                 strchr(name, '/') ? "check the path, and that the file is executable"
                                   : "install it beside profpipe or on PATH");
    list_add(&step->words, name);
    add_words(plan, stage->arguments);
    list_add(&step->words, NULL);
    step->words.count--;
    plan->count++;
}

void plan_make(struct plan *plan, const struct recipe *recipe)
{
    *plan = (struct plan){0};
    for (size_t i = 0; i < recipe->stage_count; i++)
        if (holds(recipe->stages[i].condition))
            add_step(plan, &recipe->stages[i]);
    if (plan->count == 0)
        die("%s: these options leave no stage to run; see the recipe's conditions", recipe->path);
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->steps[i].path);
        list_free(&plan->steps[i].words);
    }
    arena_free(&plan->arena);
}
