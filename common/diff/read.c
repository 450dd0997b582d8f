/* Reads the two sides, each on a thread of its own. */
#include "base/error.h"
#include "diff/facts.h"
#include "diff/labels.h"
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

/* False if annotate broke off. */
static bool read_source(struct reading *reading, struct reader *reader)
{
    for (const struct record *record; (record = reader_next(reader));) {
        if (record == &reader->note && reading->operand->through_annotate)
            return false;
        if (record->kind == KIND_KERNEL && !record_has(record, FIELD_CLASS))
            reader_die(reader, "a kernel has no class; put the stream through 'profpipe annotate'");
        facts_take(reading->side, record, (enum phase)reading->options->phase);
        reading->take(reading->context, record);
    }
    return true;
}

/* Stays quiet about a failed annotate, whose own message is the one that helps. */
static void *read_side(void *context)
{
    struct reading *reading = context;
    struct operand *operand = reading->operand;
    struct reader reader;

    if (operand->through_annotate && !input_fill(&operand->stream))
        return NULL;
    reader_adopt(&reader, &operand->stream);
    reader.needs_order = true;
    reader.partial = reading->options->partial || operand->through_annotate;
    reader_next_source(&reader);
    if (reader.lost_events)
        reader_die(&reader,
                   "an earlier stage dropped the events; make the stream without --no-events");
    if (!operand->is_fed || strcmp(buffer_string(&reader.source), input_name_of("-")) != 0)
        reading->side->source = facts_keep(reading->side, buffer_text(&reader.source));
    reading->whole = read_source(reading, &reader);
    if (reading->whole && reader_next_source(&reader))
        die("%s: holds several sources, and a side is one; give each profile a stream of its own",
            input_name_of(operand->path));
    reader_close(&reader);
    return NULL;
}

static void check_reading(const struct reading *reading)
{
    const struct diff_options *options = reading->options;

    if (!reading->whole)
        die("%s: 'profpipe annotate' wrote no whole stream; run it alone to see why",
            input_name_of(reading->side->path));
    if (!reading->operand->through_annotate &&
        (options->steps.count || options->rules.count || options->step_rules.count))
        list_add(&reading->side->warnings, "the stream is annotated already, so --step, --rules "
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
        facts_init(&sides->of[i], operands.items[i]);
        readings[i] =
            (struct reading){&sides->of[i], &opened[i], options, handler.take, handler.contexts[i]};
        threads[i] = operand_start_thread(read_side, &readings[i]);
    }
    operands_wait(opened);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        pthread_join(threads[i], NULL);
        check_reading(&readings[i]);
    }
    progress_end();
    facts_settle(sides);
    labels_choose(sides, &options->labels);
}

void sides_free(struct sides *sides)
{
    for (size_t i = 0; i < SIDE_COUNT; i++)
        facts_free(&sides->of[i]);
}
