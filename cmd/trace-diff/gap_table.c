#include "gap_table.h"

static const struct column gap_columns[GAP_MORE] = {
    TWINS(GAP_STEP_NS, "step_ns", "time", "ns", "sum"),
    [GAP_STEP_GAP] = {"step_gap_ns", "Gap", "ns", "sum", .help = "candidate minus baseline"},
    [GAP_STEP_RATIO] = {"step_ratio", "Ratio", NULL, "ratio", {"b_step_ns", "a_step_ns"}},
    TWINS(GAP_NS, "ns", "total", "ns", "sum"),
    [GAP_GAP] = {"gap_ns", "Gap", "ns", "sum", .help = "candidate minus baseline"},
    [GAP_RATIO] = {"ratio", "Ratio", NULL, "ratio", {"b_ns", "a_ns"}},
    TWINS(GAP_STEP_NET, "step_net_ns", "net", "ns", "sum", .help = NET_HELP),
    [GAP_STEP_NET_GAP] = {"step_net_gap_ns", "Gap", "ns", "sum",
                          .help = "candidate minus baseline"},
    [GAP_STEP_NET_RATIO] =
        {"step_net_ratio", "Ratio", NULL, "ratio", {"b_step_net_ns", "a_step_net_ns"}},
    TWINS(GAP_NET, "net_ns", "net", "ns", "sum", .help = NET_HELP),
    [GAP_NET_GAP] = {"net_gap_ns", "Gap", "ns", "sum", .help = "candidate minus baseline"},
    [GAP_NET_RATIO] = {"net_ratio", "Ratio", NULL, "ratio", {"b_net_ns", "a_net_ns"}},
    [GAP_STATUS] = {"status", "Status", .help = "of the candidate, judged against noise"},
    [GAP_WINNER] = {"winner", "Winner", .detail = true},
    TWINS(GAP_STEP_COUNT, "step_count", "count", NULL, "sum"),
    TWINS(GAP_COUNT, "count", "count", NULL, "sum"),
    [GAP_MEAN] = {"a_mean_ns", "mean", "ns", "ratio", {"a_ns", "a_count"}},
    {"b_mean_ns", "mean", "ns", "ratio", {"b_ns", "b_count"}},
    TWINS(GAP_STEP_MIN, "step_min_ns", "least", "ns", .detail = true),
    TWINS(GAP_STEP_MAX, "step_max_ns", "most", "ns", .detail = true),
};

void sheet_init(struct sheet *sheet, struct comparison *comparison, struct table_spec spec)
{
    *sheet = (struct sheet){.spec = spec, .comparison = comparison};
    memcpy(sheet->columns, spec.columns, spec.column_count * sizeof *spec.columns);
    sheet->spec.columns = sheet->columns;
    sheet->spec.column_count = SHEET_WIDTH;
}

static const char *join(struct sheet *sheet, const char *first, const char *second)
{
    size_t size = strlen(first) + strlen(second) + sizeof " ";
    char *joined = arena_alloc(&sheet->titles, size);

    snprintf(joined, size, "%s %s", first, second);
    return joined;
}

static bool is_total(size_t column)
{
    return (column >= GAP_NS && column <= GAP_RATIO) ||
           (column >= GAP_NET && column <= GAP_NET_RATIO) ||
           (column >= GAP_COUNT && column < GAP_MEAN);
}

static bool is_net(size_t column)
{
    return column >= GAP_STEP_NET && column <= GAP_NET_RATIO;
}

static bool is_summed(size_t column)
{
    return column <= GAP_RATIO || (column >= GAP_MEAN && column < GAP_STEP_MIN);
}

void sheet_init_gaps(struct sheet *sheet, struct comparison *comparison, struct table_spec spec)
{
    bool shows_steps = comparison_shows_steps(comparison);

    sheet_init(sheet, comparison, spec);
    for (size_t i = GAP_STEP_NS; i < GAP_MORE; i++) {
        bool is_per_step = strstr(gap_columns[i].name, "step") != NULL;

        if (is_per_step && !comparison->sides.by_step)
            continue;
        sheet->columns[i] = gap_columns[i];
        sheet->columns[i].detail |= shows_steps ? is_total(i) : is_per_step;
        sheet->columns[i].detail |= comparison_shows_net(comparison) ? is_summed(i) : is_net(i);
    }
    if (shows_steps)
        sheet->spec.title = join(sheet, spec.title, "(per step)");
}

void sheet_hide_twins(struct sheet *sheet, size_t column)
{
    sheet->columns[column + SIDE_A].detail = sheet->columns[column + SIDE_B].detail = true;
}

void sheet_start(struct sheet *sheet)
{
    for (struct column *column = sheet->columns; column < sheet->columns + SHEET_WIDTH; column++) {
        const char *name = column->name;

        if (name && (name[0] == 'a' || name[0] == 'b') && name[1] == '_')
            column->title =
                join(sheet, comparison_label(sheet->comparison, name[0] == 'a' ? SIDE_A : SIDE_B),
                     column->title);
    }
    table_open(&sheet->table, &sheet->spec, &sheet->comparison->writer);
}

void sheet_finish(struct sheet *sheet)
{
    table_finish(&sheet->table);
    arena_free(&sheet->titles);
}

void sheet_json(struct sheet *sheet, size_t column, struct text json)
{
    table_value(&sheet->table, column, &(struct value){json, JSON_NUMBER});
}

static void set_tally(struct sheet *sheet, size_t side, const struct gap_side *tally)
{
    struct table *table = &sheet->table;
    struct amount amount = tally->amount;

    table_int(table, GAP_NS + side, amount.ns);
    table_int(table, GAP_COUNT + side, amount.count);
    table_quotient(table, GAP_MEAN + side, (double)amount.ns, (double)amount.count);
    table_real(table, GAP_STEP_NS + side, comparison_per_step(sheet->comparison, side, amount.ns));
    table_int(table, GAP_NET + side, amount_net(amount));
    table_real(table, GAP_STEP_NET + side, tally->ns_per_step);
    table_real(table, GAP_STEP_COUNT + side,
               comparison_per_step(sheet->comparison, side, amount.count));
    table_int(table, GAP_STEP_MIN + side, tally->summed.least);
    table_int(table, GAP_STEP_MAX + side, tally->summed.most);
}

void sheet_gaps(struct sheet *sheet, const struct gap_row *row)
{
    const struct gap_side *a = &row->of[SIDE_A], *b = &row->of[SIDE_B];
    double a_summed = comparison_per_step(sheet->comparison, SIDE_A, a->amount.ns);
    double b_summed = comparison_per_step(sheet->comparison, SIDE_B, b->amount.ns);
    int64_t a_net = amount_net(a->amount), b_net = amount_net(b->amount);

    set_tally(sheet, SIDE_A, a);
    set_tally(sheet, SIDE_B, b);
    table_int(&sheet->table, GAP_GAP, b->amount.ns - a->amount.ns);
    table_quotient(&sheet->table, GAP_RATIO, (double)b->amount.ns, (double)a->amount.ns);
    table_real(&sheet->table, GAP_STEP_GAP, b_summed - a_summed);
    table_quotient(&sheet->table, GAP_STEP_RATIO, b_summed, a_summed);
    table_int(&sheet->table, GAP_NET_GAP, b_net - a_net);
    table_quotient(&sheet->table, GAP_NET_RATIO, (double)b_net, (double)a_net);
    table_real(&sheet->table, GAP_STEP_NET_GAP, row->gap);
    table_quotient(&sheet->table, GAP_STEP_NET_RATIO, b->ns_per_step, a->ns_per_step);
    table_text_if_any(&sheet->table, GAP_STATUS, text_of(status_names[row->status]));
    if (row->gap != 0 && !row->is_ambiguous)
        table_text_if_any(
            &sheet->table, GAP_WINNER,
            text_of(comparison_label(sheet->comparison, row->gap > 0 ? SIDE_A : SIDE_B)));
}
