/*
 * The inputs with most sources go first. One counts if it shares no source with those that count
 * already. Each of the others must then be wholly within them, with all its tables.
 */
#include "repeated_sources.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/intmap.h"

/* What the counted inputs hold. Each value is a place in the inputs, plus one. */
static struct {
    const struct inputs *inputs;
    struct intmap merges, results, recordings;
    struct intern labels;
    struct intmap by_label, unhashed_by_label;
    struct intmap tables; /* a set, of inputs and tables */
    struct buffer scratch;
} counted;

static const struct merge_input *find(const struct intmap *map, int64_t key)
{
    const int64_t *place = intmap_find(map, (uint64_t)key);

    return place ? &counted.inputs->items[*place - 1] : NULL;
}

/* Identifies a source that has no hashes, by rank, length and file name, or gives UNKNOWN. */
static int64_t label_of(const struct source *source)
{
    const char *name = text_end(source->name);

    if (source->dur_ns == UNKNOWN)
        return UNKNOWN;
    while (name > source->name.data && name[-1] != '/')
        name--;
    counted.scratch.size = 0;
    buffer_printf(&counted.scratch, "%lld %lld ", (long long)source->rank,
                  (long long)source->dur_ns);
    buffer_add(&counted.scratch, text_between(name, text_end(source->name)));
    return intern_add(&counted.labels, 0, buffer_text(&counted.scratch));
}

static const struct merge_input *holder_of(const struct source *source)
{
    const struct merge_input *holder = find(&counted.results, source->results);
    bool is_hashed = source->results != UNKNOWN;

    return holder
               ? holder
               : find(is_hashed ? &counted.unhashed_by_label : &counted.by_label, label_of(source));
}

static bool is_new(const struct merge_input *input)
{
    for (size_t i = 0; i < input->sources.count; i++)
        if (holder_of(input->sources.members[i]))
            return false;
    return !find(&counted.merges, input->source->results);
}

static void put(struct intmap *map, int64_t key, int64_t place)
{
    if (key != UNKNOWN)
        *intmap_add(map, (uint64_t)key) = place;
}

static uint64_t table_key(const struct merge_input *input, uint32_t table)
{
    return (uint64_t)(input - counted.inputs->items) << 32 | table;
}

static void count_in(struct merge_input *input, bool adds_up)
{
    int64_t place = input - counted.inputs->items + 1;

    input->is_counted = true;
    put(&counted.merges, input->is_merged ? input->source->results : UNKNOWN, place);
    for (size_t i = 0; i < input->table_count; i++)
        intmap_add(&counted.tables, table_key(input, input->tables[i]));
    for (size_t i = 0; i < input->sources.count; i++) {
        const struct source *source = input->sources.members[i];
        const struct merge_input *twin = find(&counted.recordings, source->recording);
        int64_t label = label_of(source);
        const struct merge_input *same_label = find(&counted.by_label, label);

        if (!twin && same_label && same_label->is_selection != input->is_selection)
            twin = same_label;
        if (twin && adds_up)
            die("%s: the recording '%.*s' is in %s too, with other results, and would count twice; "
                "give one of the two, or use --by source",
                input->file, TEXT_ARGS(source->name), twin->file);
        put(&counted.results, source->results, place);
        put(&counted.recordings, source->recording, place);
        put(&counted.by_label, label, place);
        put(&counted.unhashed_by_label, source->results == UNKNOWN ? label : UNKNOWN, place);
    }
}

static _Noreturn void refuse_overlap(const struct merge_input *input)
{
    for (size_t i = 0; i < input->sources.count; i++) {
        const struct source *source = input->sources.members[i];
        const struct merge_input *holder = holder_of(source);

        if (holder)
            die("%s: this merge and %s both hold '%.*s', which cannot be taken out of a sum; "
                "give the reports that one of them was made from",
                input->file, holder->file, TEXT_ARGS(source->name));
    }
    BUG("an input that shares no source does not count");
}

/* A merge has the tables of all its sources, so each need be in only one of their holders. */
static void check_table(const struct merge_input *input, uint32_t table)
{
    const struct merge_input *holder = NULL;

    for (size_t i = 0; i < input->sources.count; i++) {
        holder = holder_of(input->sources.members[i]);
        if (intmap_find(&counted.tables, table_key(holder, table)))
            return;
    }
    if (holder)
        die("%s: its sources are in %s too, but without the table '%.*s'; give one of the two, or "
            "choose tables with --table",
            input->file, holder->file, TEXT_BRIEF(intern_text(&counted.inputs->table_ids, table)));
}

static void check_repeat(const struct merge_input *input)
{
    if (find(&counted.merges, input->source->results))
        return;
    for (size_t i = 0; i < input->sources.count; i++) {
        const struct source *source = input->sources.members[i];
        const struct merge_input *holder = holder_of(source);

        if (!holder)
            refuse_overlap(input);
        if ((holder->is_selection || input->is_selection) &&
            !find(&counted.results, source->results))
            die("%s: %s has '%.*s' too, and does not say which part of it; give the reports that "
                "the older merge was made from",
                input->file, holder->file, TEXT_ARGS(source->name));
    }
    for (size_t i = 0; i < input->table_count; i++)
        check_table(input, input->tables[i]);
}

/* Equal inputs are ordered by name and hash, so that the order of operands plays no part. */
static int compare_inputs(const void *first, const void *second)
{
    const struct merge_input *a = *(struct merge_input *const *)first,
                             *b = *(struct merge_input *const *)second;
    int sign = COMPARE(b->sources.count, a->sources.count);

    sign = sign ? sign : COMPARE(a->is_merged, b->is_merged);
    sign = sign ? sign : source_compare(a->source, b->source);
    sign = sign ? sign : COMPARE(a->source->results, b->source->results);
    return sign ? sign : COMPARE(a, b);
}

void repeats_resolve(struct inputs *inputs, bool adds_up)
{
    struct merge_input **order = alloc_zeroed(inputs->count, sizeof *order);
    const struct merge_input *first_repeat = NULL;
    size_t repeats = 0;

    counted.inputs = inputs;
    for (size_t i = 0; i < inputs->count; i++)
        order[i] = &inputs->items[i];
    qsort(order, inputs->count, sizeof *order, compare_inputs);
    for (size_t i = 0; i < inputs->count; i++)
        if (is_new(order[i]))
            count_in(order[i], adds_up);
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].is_counted)
            continue;
        check_repeat(&inputs->items[i]);
        first_repeat = repeats++ ? first_repeat : &inputs->items[i];
    }
    if (first_repeat && first_repeat->sources.count)
        warn("%s: note: counted once, since another input holds '%.*s' too (%zu repeat%s in all)",
             first_repeat->file, TEXT_ARGS(first_repeat->sources.members[0]->name), repeats,
             number_plural((int64_t)repeats));
    free(order);
}
