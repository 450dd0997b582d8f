/* The tables by kernel class: the launches that fusions save, and all launches. */
#include "base/alloc.h"
#include "tables.h"

/* What one side's fusions do to a class, in the typical group. */
struct effect {
    int64_t saved, groups;
};

/* In order of name, so that the order does not depend on which side is which. */
static int by_name(const void *first, const void *second)
{
    return text_compare(*(const struct text *)first, *(const struct text *)second);
}

static size_t list_classes(const struct comparison *comparison, struct text **classes)
{
    const struct intern *a = &comparison->of[SIDE_A].recording->kernels.classes;
    const struct intern *b = &comparison->of[SIDE_B].recording->kernels.classes;
    size_t count = 0;

    *classes = alloc_zeroed(a->count + b->count + 1, sizeof **classes);
    for (uint32_t i = 0; i < a->count; i++)
        (*classes)[count++] = intern_text(a, i);
    for (uint32_t i = 0; i < b->count; i++)
        if (intern_find(a, 0, intern_text(b, i)) == INTERN_NONE)
            (*classes)[count++] = intern_text(b, i);
    qsort(*classes, count, sizeof **classes, by_name);
    return count;
}

static struct effect effect_on(const struct comparison *comparison, struct text class, int fuser)
{
    struct effect effect = {0};

    for (size_t i = 0; i < comparison->fusion_count; i++) {
        const struct mismatch *mismatch = &comparison->mismatches[i];
        const struct block *block = mismatch->block;
        int64_t saved = block_surplus(block, !fuser, class);

        if (block_apart(block) != fuser && saved > 0) {
            effect.saved += saved * mismatch->sites;
            effect.groups = number_max(effect.groups, mismatch->on[!fuser].groups);
        }
    }
    return effect;
}

static struct text time_status(double a_ns, double b_ns)
{
    return b_ns > 1.2 * a_ns   ? TEXT("slower")
           : b_ns < 0.8 * a_ns ? TEXT("faster")
                               : TEXT("similar");
}

/* The columns of `opportunities`. */
enum {
    CLASS,
    FUSED_BY,
    EXTENT,
    SAVED,
    COUNT,
    GROUP_COUNT = COUNT + 2,
    RATIO = GROUP_COUNT + 2,
    NS,
    GROUP_NS = NS + 2,
    TIME_RATIO = GROUP_NS + 2,
    GROUP_NET,
    NET_RATIO = GROUP_NET + 2,
    STATUS,
    GROUPS,
    TOTAL_GROUPS
};

static void write_opportunity(struct table *table, const struct comparison *comparison,
                              struct text class, int fuser, struct effect effect)
{
    const struct sequence *fused = comparison->of[fuser].typical;
    double launches[SIDE_COUNT], ns[SIDE_COUNT], net_ns[SIDE_COUNT];

    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct comparison_side *own = &comparison->of[side];
        struct amount amount = recording_class(own->recording, own->unit, class);

        launches[side] = (double)amount.count / (double)own->sequences->repeats;
        ns[side] = (double)amount.ns / (double)own->sequences->repeats;
        net_ns[side] = (double)amount_net(amount) / (double)own->sequences->repeats;
        table_int(table, COUNT + side, amount.count);
        table_real(table, GROUP_COUNT + side, launches[side]);
        table_int(table, NS + side, amount.ns);
        table_int(table, GROUP_NS + side, amount.ns / own->sequences->repeats);
        table_int(table, GROUP_NET + side, amount_net(amount) / own->sequences->repeats);
    }
    table_text(table, CLASS, class);
    table_text(table, FUSED_BY, side_letter((size_t)fuser));
    table_text(table, EXTENT,
               slots_count_class(fused->slots, fused->length, class) ? TEXT("partly")
                                                                     : TEXT("fully"));
    table_int(table, SAVED, effect.saved);
    table_quotient(table, RATIO, launches[SIDE_B], launches[SIDE_A]);
    table_quotient(table, TIME_RATIO, ns[SIDE_B], ns[SIDE_A]);
    table_quotient(table, NET_RATIO, net_ns[SIDE_B], net_ns[SIDE_A]);
    if (ns[SIDE_A] > 0 && ns[SIDE_B] > 0) /* Else the time has only moved to another class. */
        table_text(table, STATUS, time_status(net_ns[SIDE_A], net_ns[SIDE_B]));
    table_int(table, GROUPS, effect.groups);
    table_int(table, TOTAL_GROUPS, comparison->of[!fuser].sequences->repeats);
    table_row(table);
}

static void write_opportunities(const struct comparison *comparison, const struct text *classes,
                                size_t count, struct writer *writer)
{
    bool net = comparison_shows_net(comparison);
    const struct column columns[] = {
        {"class", "Class", .key = true},
        {"fused_by", "Fused by", .key = true},
        {"extent", "Fused", .help = "fully if the fusing side has none of the class left"},
        {"saved", "Saved", .help = "launches that the fusions save in the typical group",
         .detail = true},
        TWINS(COUNT, "count", "All @", .help = "launches in all groups"),
        TWINS(GROUP_COUNT, "group_count", "Each @", .help = "launches per group"),
        {"ratio", "b/a", .help = "of launches per group"},
        TWINS(NS, "ns", "All time @", "ns", .detail = true),
        TWINS(GROUP_NS, "group_ns", "Time @", "ns", .help = "per group", .detail = net),
        {"time_ratio", "b/a", .help = "of time per group", .detail = net},
        TWINS(GROUP_NET, "group_net_ns", "Net @", "ns", .help = NET_HELP, .detail = !net),
        {"net_ratio", "b/a", .help = "of net time per group", .detail = !net},
        {"status", "b is", .help = "slower beyond 1.2, and faster below 0.8"},
        {"groups", "Groups", .help = "those affected, on the side that does not fuse"},
        {"total_groups", "Of"},
    };
    const struct table_spec spec = {"opportunities",   "Classes that fusion thins out",
                                    columns,           COUNT_OF(columns),
                                    .sort = {"saved"}, .detail = comparison->fusion_count == 0};
    struct table table;

    twins_open(&table, &spec, comparison->sides, writer);
    for (size_t i = 0; i < count; i++) {
        for (int fuser = 0; fuser < SIDE_COUNT; fuser++) {
            struct effect effect = effect_on(comparison, classes[i], fuser);

            if (effect.saved)
                write_opportunity(&table, comparison, classes[i], fuser, effect);
        }
    }
    table_finish(&table);
}

static void add_mark(struct buffer *out, const double launches[SIDE_COUNT])
{
    size_t more = launches[SIDE_B] > launches[SIDE_A];

    if (launches[!more] == 0)
        buffer_printf(out, "only on %s", side_letter(more).data);
    else if (launches[more] >= 2 * launches[!more])
        buffer_printf(out, "%.1f× on %s", launches[more] / launches[!more], side_letter(more).data);
}

static void write_launches(const struct comparison *comparison, const struct text *classes,
                           size_t count, struct writer *writer)
{
    enum {
        NAME,
        ALL,
        STEP_COUNT = ALL + 2,
        ALL_NS = STEP_COUNT + 2,
        STEP_RATIO = ALL_NS + 2,
        MARK
    };
    bool several =
        comparison->of[SIDE_A].recording->steps > 1 || comparison->of[SIDE_B].recording->steps > 1;
    const struct column columns[] = {
        {"class", "Class", .key = true},
        TWINS(ALL, "count", "Launches @", .merge = "sum"),
        TWINS(STEP_COUNT, "step_count", "Per step @", .merge = "sum", .detail = !several),
        TWINS(ALL_NS, "ns", "Time @", "ns", "sum", .detail = true),
        {"ratio", "b/a", .help = "of launches per step"},
        {"mark", "Stands out", .help = "a factor of 2 or more, or a class that one side lacks"},
    };
    const struct table_spec spec = {"launches", "Launches by class", columns, COUNT_OF(columns),
                                    .sort = {"a_count", "b_count"}};
    struct buffer phrase = {0};
    struct table table;

    twins_open(&table, &spec, comparison->sides, writer);
    for (size_t i = 0; i < count; i++) {
        struct amount amounts[SIDE_COUNT];
        double launches[SIDE_COUNT];

        for (size_t side = 0; side < SIDE_COUNT; side++) {
            amounts[side] = recording_class(comparison->of[side].recording, UNIT_STEP, classes[i]);
            launches[side] =
                (double)amounts[side].count / (double)comparison->of[side].recording->steps;
        }
        if (!amounts[SIDE_A].count && !amounts[SIDE_B].count) /* Only work that does not count. */
            continue;
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            table_int(&table, ALL + side, amounts[side].count);
            table_real(&table, STEP_COUNT + side, launches[side]);
            table_int(&table, ALL_NS + side, amounts[side].ns);
        }
        table_text(&table, NAME, classes[i]);
        table_quotient(&table, STEP_RATIO, launches[SIDE_B], launches[SIDE_A]);
        add_mark(&phrase, launches);
        table_say(&table, MARK, &phrase);
        table_row(&table);
    }
    table_finish(&table);
    buffer_free(&phrase);
}

void class_tables_write(const struct comparison *comparison, struct writer *writer)
{
    struct text *classes;
    size_t count = list_classes(comparison, &classes);

    write_opportunities(comparison, classes, count, writer);
    write_launches(comparison, classes, count, writer);
    free(classes);
}
