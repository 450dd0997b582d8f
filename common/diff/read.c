/* Reads the two sides, each on a thread of its own. */
#include "base/error.h"
#include "base/tasks.h"
#include "diff/labels.h"
#include "diff/metadata.h"
#include "diff/operand.h"

struct reading {
    struct side *side;
    struct operand *operand;
    const struct diff_options *options;
    void (*take)(void *context, const struct record *record);
    void *context;
    bool whole;
};

static void check_arguments(const struct diff_options *options, struct list operands)
{
    const struct list *labels = &options->labels;

    if (operands.count != SIDE_COUNT)
        options_die("name two profiles, the baseline and then the candidate");
    if (strcmp(operands.items[SIDE_A], "-") == 0 && strcmp(operands.items[SIDE_B], "-") == 0)
        options_die("only one operand can be standard input");
    if (labels->count &&
        (labels->count != SIDE_COUNT || !*labels->items[SIDE_A] || !*labels->items[SIDE_B] ||
         strcmp(labels->items[SIDE_A], labels->items[SIDE_B]) == 0))
        options_die("--labels takes two different names, as in old,new");
}

static void check_record(const struct operand *operand, const struct reader *reader,
                         const struct record *record)
{
    if (operand->is_msop && (kind_is_gpu_work(record->kind) ||
                             (record->kind == KIND_PROFILE && !operand_names_msop(record))))
        reader_die(reader, "another kind of profile follows an msOpProf result; give each a "
                           "stream of its own");
    if (record->kind == KIND_KERNEL && !record_has(record, FIELD_CLASS))
        reader_die(reader, "a kernel has no class; put the stream through 'profpipe annotate'");
}

/* False if the child broke off. */
static bool read_source(struct reading *reading, struct reader *reader)
{
    for (const struct record *record; (record = reader_next(reader));) {
        if (record == &reader->note && reading->operand->through_child)
            return false;
        check_record(reading->operand, reader, record);
        metadata_take(reading->side, record, (enum phase)reading->options->phase);
        reading->take(reading->context, record);
    }
    return true;
}

/* Stays quiet about a failed child, whose own message is the one that helps. */
static void *read_side(void *context)
{
    struct reading *reading = context;
    struct operand *operand = reading->operand;
    struct reader reader;

    if (operand->through_child && !input_fill(&operand->stream))
        return NULL;
    reader_adopt(&reader, &operand->stream);
    reader.needs_order = !operand->is_msop;
    reader.partial = reading->options->partial || operand->through_child;
    reader.needs_events = !operand->is_msop;
    reader_next_source(&reader);
    if (!operand->is_fed || strcmp(buffer_string(&reader.source), input_name_of("-")) != 0)
        reading->side->source = metadata_keep(reading->side, buffer_text(&reader.source));
    reading->whole = read_source(reading, &reader);
    while (operand->is_msop && reading->whole && reader_next_source(&reader)) {
        reading->side->source = input_name_of(operand->path); /* and not its first launch */
        reading->whole = read_source(reading, &reader);
    }
    if (!operand->is_msop && reading->whole && reader_next_source(&reader))
        die("%s: holds several sources, and a side is one; give each profile a stream of its own",
            input_name_of(operand->path));
    reader_close(&reader);
    return NULL;
}

static void check_reading(const struct reading *reading)
{
    const struct diff_options *options = reading->options;

    if (!reading->whole)
        die("%s: '%s' wrote no whole stream; run it alone to see why",
            input_name_of(reading->side->path), operand_child_name(reading->operand));
    if (!reading->operand->through_child &&
        (options->steps.count || options->rules.count || options->step_rules.count))
        metadata_warn(reading->side, "annotated_already",
                      "the stream is annotated already, so --step, --rules "
                      "and --step-rules do not apply to it");
}

void sides_read(struct sides *sides, const struct diff_options *options, struct list operands,
                struct side_handler handler)
{
    struct operand opened[SIDE_COUNT];
    struct reading readings[SIDE_COUNT];
    pthread_t threads[SIDE_COUNT];

    check_arguments(options, operands);
    operands_open(opened, operands, options);
    sides->phase = (enum phase)options->phase;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        metadata_init(&sides->of[i], operands.items[i]);
        sides->of[i].leaves_stacks = opened[i].is_profile;
        readings[i] =
            (struct reading){&sides->of[i], &opened[i], options, handler.take, handler.contexts[i]};
        threads[i] = tasks_start_thread(read_side, &readings[i]);
    }
    operands_wait(opened);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        pthread_join(threads[i], NULL);
        check_reading(&readings[i]);
    }
    progress_end();
    metadata_settle(sides);
    labels_choose(sides, &options->labels);
}

void sides_free(struct sides *sides)
{
    for (size_t i = 0; i < SIDE_COUNT; i++)
        metadata_free(&sides->of[i]);
}
