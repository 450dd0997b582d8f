/* The gap by layer of the model. */
#include "analysis.h"
#include "gap_table.h"
#include "text/words.h"

static bool add_layer(struct buffer *key, const struct run *run, const struct bucket *bucket,
                      const void *unused)
{
    (void)unused;
    if (!breakdown_set_apart(key, bucket))
        run_add_json(key, run, bucket, TRAIT_LAYER);
    if (key->size == 0)
        json_add_string(key, TEXT("(no layer)"));
    return true;
}

void layers_make(struct breakdown *layers, struct comparison *comparison)
{
    breakdown_make(layers, comparison, (struct grouping){BY_LAYER, .add_key = add_layer});
}

static bool is_layer(const struct gap_row *row)
{
    return !text_starts(row->key, TEXT("\"("));
}

bool layers_found(const struct breakdown *layers)
{
    for (size_t i = 0; i < layers->count; i++)
        if (is_layer(&layers->rows[i]))
            return true;
    return false;
}

static void add_count(struct buffer *out, const struct side *side, int64_t count)
{
    if (count == 0)
        buffer_printf(out, "%s has none", side->label);
    else
        buffer_printf(out, "%s has %lld", side->label, (long long)count);
    if (count == 0 && *side->no_layers_reason)
        buffer_printf(out, " (%s)", side->no_layers_reason);
    else if (count && *side->layer_method)
        buffer_printf(out, " (by %s)", side->layer_method);
}

static void add_counts(struct buffer *out, const struct sides *sides, int64_t in_a, int64_t in_b)
{
    const char *reason = sides->of[SIDE_A].no_layers_reason;

    if (!in_a && !in_b && strcmp(reason, sides->of[SIDE_B].no_layers_reason) == 0) {
        buffer_printf(out, "None found on either side%s%s", *reason ? ": " : "", reason);
        return;
    }
    add_count(out, &sides->of[SIDE_B], in_b);
    buffer_add_string(out, " and ");
    add_count(out, &sides->of[SIDE_A], in_a);
}

void layers_add_sentence(struct buffer *out, const struct breakdown *layers,
                         const struct comparison *comparison)
{
    int64_t statuses[STATUS_COUNT] = {0};
    double inside = 0, outside = 0;

    if (!comparison->layers)
        return;
    for (size_t i = 0; i < layers->count; i++) {
        const struct gap_row *row = &layers->rows[i];

        statuses[row->status] += is_layer(row);
        if (row->role == ROLE_KERNEL)
            *(is_layer(row) ? &inside : &outside) += row->gap;
    }

    int64_t shared = statuses[SLOWER] + statuses[FASTER] + statuses[SIMILAR];

    add_counts(out, &comparison->sides, shared + statuses[A_ONLY], shared + statuses[B_ONLY]);
    if (shared)
        buffer_printf(out,
                      ": %lld slower, %lld faster, %lld similar. The gap is %s inside them "
                      "and %s outside",
                      (long long)statuses[SLOWER], (long long)statuses[FASTER],
                      (long long)statuses[SIMILAR], words_gap(inside).text,
                      words_gap(outside).text);
    buffer_add_char(out, '.');
}

enum selection { EVERY_ROW, SLOWEST, FASTEST, ONLY_IN_A, ONLY_IN_B, SELECTION_COUNT };

static const struct column key = {"layer", "Layer", .key = true};

static const struct table_spec specs[SELECTION_COUNT] = {
    [EVERY_ROW] = {"layers", "Gap by layer", &key, 1, .detail = true},
    [SLOWEST] = {"slowest_layers", "Layers that lose the most", &key, 1, .top = 20},
    [FASTEST] = {"fastest_layers", "Layers that gain the most", &key, 1, .top = 10},
    [ONLY_IN_A] = {"a_only_layers", "Layers that only the baseline has", &key, 1, .top = 20},
    [ONLY_IN_B] = {"b_only_layers", "Layers that only the candidate has", &key, 1, .top = 20},
};

static enum selection selection_of(const struct gap_row *row)
{
    if (!is_layer(row))
        return EVERY_ROW;
    if (gap_is_one_sided(row))
        return row->status == A_ONLY ? ONLY_IN_A : ONLY_IN_B;
    return row->gap > 0 ? SLOWEST : FASTEST;
}

static void write_selection(const struct breakdown *layers, struct comparison *comparison,
                            enum selection selection)
{
    struct table_spec spec = specs[selection];
    struct table table;

    spec.optional = selection != EVERY_ROW;
    twins_hide(&gap_table_open(&table, spec, comparison)[GAP_MEAN]);
    for (size_t i = 0; i < layers->count; i++) {
        if (selection == EVERY_ROW || selection == selection_of(&layers->rows[i])) {
            table_value(&table, GAP_KEY, &(struct value){layers->rows[i].key, JSON_NUMBER});
            gap_table_row(&table, &layers->rows[i], comparison);
        }
    }
    table_finish(&table);
}

void layers_write(const struct breakdown *layers, struct comparison *comparison)
{
    for (enum selection selection = 0; selection < SELECTION_COUNT; selection++)
        if (selection == EVERY_ROW || comparison->layers)
            write_selection(layers, comparison, selection);
}
