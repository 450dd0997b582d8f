#include "tally.h"

#include "base/alloc.h"

enum { LISTED_NAMES_LIMIT = 100000, LISTED_BYTES_LIMIT = 32 << 20, OVERLAP_MEMORY = 8 << 20 };

enum { KEY, COUNT, TIME, OWN };

static const struct column class_columns[TALLY_COLUMNS] = {
    [KEY] = {"class", "Class", .key = true},
    [COUNT] = {"kernels", "Count", .merge = "sum"},
    [TIME] = {"kernel_ns", "GPU", "ns", "sum", .share = true, .help = "summed run time"},
    [OWN] = OWN_TIME_COLUMN,
};

static const struct column name_columns[] = {
    [KEY] = {"name", "Kernel", .key = true},
    [COUNT] = {"kernels", "Count", .merge = "sum"},
    [TIME] = {"kernel_ns", "GPU", "ns", "sum", .help = "summed run time"},
};

static const struct table_spec classes_spec = {
    .id = "classes",
    .title = "GPU time per class",
    .column_count = TALLY_COLUMNS,
    .sort = {"kernel_ns"},
};

static const struct table_spec unclassified_spec = {
    .id = "unclassified",
    .title = "Kernels that no rule classifies",
    .columns = name_columns,
    .column_count = COUNT_OF(name_columns),
    .sort = {"kernel_ns"},
    .top = 10,
};

void tally_init(struct tally *tally, const struct classifier *classifier)
{
    *tally = (struct tally){
        .classifier = classifier,
        .of_class = alloc_zeroed(classifier->classes.count, sizeof *tally->of_class),
        .classes_spec = classes_spec,
    };
    tally->classes_spec.columns = memcpy(tally->class_columns, class_columns, sizeof class_columns);
    overlaps_init(&tally->overlaps, WITHIN_STREAMS, OVERLAP_MEMORY);
    table_init(&tally->classes, &tally->classes_spec);
    table_init(&tally->unclassified, &unclassified_spec);
}

static struct sum *sum_of_name(struct tally *tally, struct text name)
{
    struct intern *names = &tally->names;
    bool full = names->count >= LISTED_NAMES_LIMIT || names->strings.size >= LISTED_BYTES_LIMIT;
    uint32_t id = full ? intern_find(names, 0, name) : intern_add(names, 0, name);

    if (id == INTERN_NONE)
        return &tally->of_further_names;
    ALLOC_GROW(tally->of_name, tally->name_capacity, id + 1);
    return &tally->of_name[id];
}

static void sum_add(struct sum *sum, const struct record *work)
{
    sum->count++;
    number_add(&sum->ns, record_time(work, FIELD_DUR));
}

void tally_add(struct tally *tally, const struct record *work, uint32_t class_id)
{
    sum_add(&tally->of_class[class_id], work);
    *(uint32_t *)overlaps_add(&tally->overlaps, work, sizeof class_id) = class_id;
    if (class_id == CLASS_OTHER)
        sum_add(sum_of_name(tally, record_text(work, FIELD_NAME)), work);
}

static void count_waits(struct tally *tally)
{
    struct overlap overlap;
    bool has_waits = false;

    for (const uint32_t *class_id; (class_id = overlaps_next(&tally->overlaps, &overlap));) {
        tally->of_class[*class_id].waited_ns += overlap.waited_ns;
        has_waits |= overlap.waited_ns > 0;
    }
    if (has_waits)
        overlaps_show_own_time(&tally->classes_spec, &tally->class_columns[OWN],
                               &tally->class_columns[TIME]);
}

static void write_sum(struct table *table, struct text key, struct sum sum)
{
    if (sum.count == 0)
        return;
    table_text(table, KEY, key);
    table_int(table, COUNT, sum.count);
    table_int(table, TIME, sum.ns);
    if (table->spec->column_count > OWN)
        table_int(table, OWN, sum.ns - sum.waited_ns);
    table_row(table);
}

void tally_finish(struct tally *tally, struct writer *writer)
{
    if (tally->overlaps.are_possible)
        count_waits(tally);
    table_start(&tally->classes, writer);
    for (uint32_t class_id = 0; class_id < tally->classifier->classes.count; class_id++)
        write_sum(&tally->classes, classifier_name(tally->classifier, class_id),
                  tally->of_class[class_id]);
    table_finish(&tally->classes);

    if (tally->names.count > 0)
        table_start(&tally->unclassified, writer);
    for (uint32_t id = 0; id < tally->names.count; id++)
        write_sum(&tally->unclassified, intern_text(&tally->names, id), tally->of_name[id]);
    write_sum(&tally->unclassified, TEXT("(further names)"), tally->of_further_names);
    table_finish(&tally->unclassified);

    overlaps_free(&tally->overlaps);
    intern_free(&tally->names);
    free(tally->of_name);
    free(tally->of_class);
}
