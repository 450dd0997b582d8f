/*
 * The inputs with most sources go first. One counts if it shares no source with those that count
 * already. Each of the others must then be wholly within them, with all its tables.
 */
#include "repeats.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/intmap.h"

/* What the counted inputs hold. Each value is a place in the inputs, plus one. */
struct holdings {
    const struct inputs *inputs;
    struct intmap merges, results, recordings;
    struct intern labels;
    struct intmap by_label, unhashed_by_label;
    struct intmap tables; /* a set, of inputs and tables */
    struct buffer scratch;
};

static const struct source *member_of(const struct holdings *holdings,
                                      const struct merge_input *input, size_t i)
{
    return holdings->inputs->members[input->first_member + i];
}

static uint32_t table_of(const struct holdings *holdings, const struct merge_input *input, size_t i)
{
    return holdings->inputs->tables[input->first_table + i];
}

static const struct merge_input *find(const struct holdings *holdings, const struct intmap *map,
                                      int64_t key)
{
    const int64_t *place = intmap_find(map, (uint64_t)key);

    return place ? &holdings->inputs->items[*place - 1] : NULL;
}

/* All that an older merge knows of a source, less its folder. Without the length it is too little.
 */
static int64_t label_of(struct holdings *holdings, const struct source *source)
{
    const char *name = text_end(source->name);

    if (source->dur_ns == UNKNOWN)
        return UNKNOWN;
    while (name > source->name.data && name[-1] != '/')
        name--;
    holdings->scratch.size = 0;
    buffer_printf(&holdings->scratch, "%lld %lld ", (long long)source->rank,
                  (long long)source->dur_ns);
    buffer_add(&holdings->scratch, text_between(name, text_end(source->name)));
    return intern_add(&holdings->labels, 0, buffer_text(&holdings->scratch));
}

static const struct merge_input *holder_of(struct holdings *holdings, const struct source *source)
{
    int64_t label = label_of(holdings, source);
    const struct merge_input *holder = find(holdings, &holdings->results, source->results);

    return holder ? holder
                  : find(holdings,
                         source->results == UNKNOWN ? &holdings->by_label
                                                    : &holdings->unhashed_by_label,
                         label);
}

static bool is_new(struct holdings *holdings, const struct merge_input *input)
{
    for (size_t i = 0; i < input->member_count; i++)
        if (holder_of(holdings, member_of(holdings, input, i)))
            return false;
    return !find(holdings, &holdings->merges, input->source->results);
}

static void put(struct intmap *map, int64_t key, int64_t place)
{
    if (key != UNKNOWN)
        *intmap_add(map, (uint64_t)key) = place;
}

static uint64_t table_key(const struct holdings *holdings, const struct merge_input *input,
                          uint32_t table)
{
    return (uint64_t)(input - holdings->inputs->items) << 32 | table;
}

static void count_in(struct holdings *holdings, struct merge_input *input, bool adds_up)
{
    int64_t place = input - holdings->inputs->items + 1;

    input->is_counted = true;
    put(&holdings->merges, input->is_merged ? input->source->results : UNKNOWN, place);
    for (size_t i = 0; i < input->table_count; i++)
        intmap_add(&holdings->tables, table_key(holdings, input, table_of(holdings, input, i)));
    for (size_t i = 0; i < input->member_count; i++) {
        const struct source *source = member_of(holdings, input, i);
        const struct merge_input *twin = find(holdings, &holdings->recordings, source->recording);
        int64_t label = label_of(holdings, source);
        const struct merge_input *namesake = find(holdings, &holdings->by_label, label);

        if (!twin && namesake && namesake->is_selection != input->is_selection)
            twin = namesake;
        if (twin && adds_up)
            die("%s: the recording '%.*s' is in %s too, with other results, and would count twice; "
                "give one of the two, or use --by source",
                input->file, TEXT_ARGS(source->name), twin->file);
        put(&holdings->results, source->results, place);
        put(&holdings->recordings, source->recording, place);
        put(&holdings->by_label, label, place);
        put(&holdings->unhashed_by_label, source->results == UNKNOWN ? label : UNKNOWN, place);
    }
}

static _Noreturn void refuse_overlap(struct holdings *holdings, const struct merge_input *input)
{
    for (size_t i = 0; i < input->member_count; i++) {
        const struct source *source = member_of(holdings, input, i);
        const struct merge_input *holder = holder_of(holdings, source);

        if (holder)
            die("%s: this merge and %s both hold '%.*s', which cannot be taken out of a sum; "
                "give the reports that one of them was made from",
                input->file, holder->file, TEXT_ARGS(source->name));
    }
    BUG("an input that shares no source does not count");
}

static bool has_table(const struct holdings *holdings, const struct merge_input *input,
                      uint32_t table)
{
    return intmap_find(&holdings->tables, table_key(holdings, input, table));
}

/* A merge has the tables of all its sources, so each need be in only one of their holders. */
static void check_table(struct holdings *holdings, const struct merge_input *input, uint32_t table)
{
    const struct merge_input *holder = NULL;

    for (size_t i = 0; i < input->member_count; i++) {
        holder = holder_of(holdings, member_of(holdings, input, i));
        if (has_table(holdings, holder, table))
            return;
    }
    if (holder)
        die("%s: its sources are in %s too, but without the table '%.*s'; give one of the two, or "
            "choose tables with --table",
            input->file, holder->file,
            TEXT_BRIEF(intern_text(&holdings->inputs->table_ids, table)));
}

static void check_repeat(struct holdings *holdings, const struct merge_input *input)
{
    if (find(holdings, &holdings->merges, input->source->results))
        return;
    for (size_t i = 0; i < input->member_count; i++) {
        const struct source *source = member_of(holdings, input, i);
        const struct merge_input *holder = holder_of(holdings, source);

        if (!holder)
            refuse_overlap(holdings, input);
        if ((holder->is_selection || input->is_selection) &&
            !find(holdings, &holdings->results, source->results))
            die("%s: %s has '%.*s' too, and does not say which part of it; give the reports that "
                "the older merge was made from",
                input->file, holder->file, TEXT_ARGS(source->name));
    }
    for (size_t i = 0; i < input->table_count; i++)
        check_table(holdings, input, table_of(holdings, input, i));
}

/* Equal inputs are ordered by name and hash, so that the order of operands plays no part. */
static int compare_inputs(const void *first, const void *second)
{
    const struct merge_input *a = *(struct merge_input *const *)first,
                             *b = *(struct merge_input *const *)second;
    int sign = COMPARE(b->member_count, a->member_count);

    sign = sign ? sign : COMPARE(a->is_merged, b->is_merged);
    sign = sign ? sign : source_compare(a->source, b->source);
    sign = sign ? sign : COMPARE(a->source->results, b->source->results);
    return sign ? sign : COMPARE(a, b);
}

static void holdings_free(struct holdings *holdings)
{
    intmap_free(&holdings->merges);
    intmap_free(&holdings->results);
    intmap_free(&holdings->recordings);
    intmap_free(&holdings->by_label);
    intmap_free(&holdings->unhashed_by_label);
    intmap_free(&holdings->tables);
    intern_free(&holdings->labels);
    buffer_free(&holdings->scratch);
}

void repeats_resolve(struct inputs *inputs, bool adds_up)
{
    struct merge_input **order = alloc_zeroed(inputs->count, sizeof *order);
    struct holdings holdings = {inputs};
    const struct merge_input *first_repeat = NULL;
    size_t repeats = 0;

    for (size_t i = 0; i < inputs->count; i++)
        order[i] = &inputs->items[i];
    qsort(order, inputs->count, sizeof *order, compare_inputs);
    for (size_t i = 0; i < inputs->count; i++)
        if (is_new(&holdings, order[i]))
            count_in(&holdings, order[i], adds_up);
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].is_counted)
            continue;
        check_repeat(&holdings, &inputs->items[i]);
        first_repeat = repeats++ ? first_repeat : &inputs->items[i];
    }
    if (first_repeat && first_repeat->member_count)
        warn("%s: note: counted once, since another input holds '%.*s' too (%zu repeat%s in all)",
             first_repeat->file, TEXT_ARGS(member_of(&holdings, first_repeat, 0)->name), repeats,
             number_plural((int64_t)repeats));
    holdings_free(&holdings);
    free(order);
}
