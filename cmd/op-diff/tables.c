#include "tables.h"

#include <math.h>

#include "diff/tables.h"
#include "table/view.h"

/* A difference of the decoder's decimals should not show the error of their binary forms. */
static struct cell cell_of_figure(double value)
{
    static const double decimals = 1e9;

    return cell_if(
        isfinite(value),
        cell_of_real(fabs(value) < 1e6 ? round(value * decimals) / decimals + 0.0 : value));
}

static void write_sides(const struct match *match, struct writer *writer)
{
    struct rows table = {writer, {"sides", "Sides", .detail = true}};

    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct result *result = &match->results[side];

        PUT(&table, cell_of_text(side_letter(side)), "side", "Side", .key = true);
        PUT(&table, cell_of_string(result->side->label), "label", "Label");
        PUT(&table, cell_of_string(result->side->source), "source", "Profile");
        PUT(&table, cell_of_int((int64_t)result->names.count), "kernels", "Kernels");
        PUT(&table, cell_of_int(result->launches), "launches", "Launches");
        rows_next(&table);
    }
    rows_finish(&table);
}

enum {
    KERNEL,
    MEAN,
    MEAN_GAP = MEAN + SIDE_COUNT,
    MEAN_RATIO,
    STATUS,
    COUNT,
    TOTAL = COUNT + SIDE_COUNT,
    LEAST = TOTAL + SIDE_COUNT,
    MOST = LEAST + SIDE_COUNT,
    NAME = MOST + SIDE_COUNT,
    SETTINGS = NAME + SIDE_COUNT
};

/* The settings are in the order of their enum. */
static const struct column duration_columns[] = {
    [KERNEL] = {"kernel", "Kernel", .key = true},
    TWINS(MEAN, "mean_ns", "time", "ns", "sum", .help = "of one launch"),
    [MEAN_GAP] = {"mean_gap_ns", "Gap", "ns", "sum", .help = GAP_HELP},
    [MEAN_RATIO] = {"mean_ratio", "Ratio", NULL, "ratio", {"b_mean_ns", "a_mean_ns"}},
    [STATUS] = {"status", "Status", .help = "of the candidate, judged against noise"},
    TWINS(COUNT, "count", "launches", NULL, "sum"),
    TWINS(TOTAL, "ns", "total", "ns", "sum", .detail = true),
    TWINS(LEAST, "min_ns", "least", "ns", .detail = true),
    TWINS(MOST, "max_ns", "most", "ns", .detail = true),
    TWINS(NAME, "name", "kernel", .detail = true),
    TWINS(SETTINGS, "ran_on", "ran on", .detail = true),
    TWINS(SETTINGS + 2, "soc", "chip", .detail = true),
    TWINS(SETTINGS + 4, "op_type", "type", .detail = true),
    TWINS(SETTINGS + 6, "block_dim", "blocks", .detail = true),
    TWINS(SETTINGS + 8, "clock_mhz", "clock", "MHz", .detail = true),
    TWINS(SETTINGS + 10, "share_of", "shares of", .detail = true),
};

static void set_kernel(struct table *table, const struct pair *pair, size_t side)
{
    const struct kernel *kernel = pair->of[side];

    table_text_if_any(table, NAME + side, kernel->name);
    table_int(table, COUNT + side, kernel->launches);
    if (kernel->dur_ns.count) {
        table_real(table, MEAN + side, pair->row.of[side].ns_per_step);
        table_int(table, TOTAL + side, kernel->dur_ns.sum);
        table_int(table, LEAST + side, kernel->dur_ns.least);
        table_int(table, MOST + side, kernel->dur_ns.most);
    }
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        size_t column = SETTINGS + (size_t)setting * SIDE_COUNT + side;
        double number;

        if (kernel->varies[setting] || !kernel->settings[setting].size)
            continue;
        if (number_parse_real(kernel->settings[setting], &number))
            table_cell(table, column, cell_of_figure(number));
        else
            table_text_if_any(table, column, kernel->settings[setting]);
    }
}

static void write_durations(const struct match *match, struct writer *writer)
{
    const struct result *a = &match->results[SIDE_A], *b = &match->results[SIDE_B];
    bool repeats = (size_t)a->launches > a->names.count || (size_t)b->launches > b->names.count;
    struct table table;
    struct table_spec spec = {"durations", repeats ? "Duration of a mean launch" : "Duration",
                              duration_columns, COUNT_OF(duration_columns), .top = 10};
    struct column *columns = twins_open(&table, &spec, &match->sides, writer);

    if (!repeats)
        twins_hide(&columns[COUNT]);
    for (const struct pair *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        const struct gap_row *row = &pair->row;

        table_text_if_any(&table, KERNEL, row->key);
        for (size_t side = 0; side < SIDE_COUNT; side++)
            if (pair->of[side])
                set_kernel(&table, pair, side);
        if (pair_is_timed(pair))
            table_real(&table, MEAN_GAP, row->gap);
        if (pair_is_timed(pair) && pair_is_shared(pair))
            table_quotient(&table, MEAN_RATIO, row->of[SIDE_B].ns_per_step,
                           row->of[SIDE_A].ns_per_step);
        if (!pair_is_shared(pair) || (pair_is_timed(pair) && !pair_differs(pair, SETTING_RAN_ON)))
            table_text_if_any(&table, STATUS, text_of(status_names[row->status]));
        table_row(&table);
    }
    table_finish(&table);
}

/* A topic has the kernel, its keys, and for each quantity both sides, a gap and a ratio. */
enum { KEYS = KERNEL + 1, QUANTITIES = KEYS + KEY_LIMIT };
enum { GAP = SIDE_COUNT, RATIO, QUANTITY_WIDTH };

/* What all the pipes' shares are of; "" if they differ. */
static struct text common_whole(const struct match *match)
{
    struct text common = TEXT("");

    for (size_t i = 0; i < match->count * SIDE_COUNT; i++) {
        const struct pair *pair = &match->pairs[i / SIDE_COUNT];
        struct text whole =
            pair_is_shared(pair) ? pair->of[i % SIDE_COUNT]->settings[SETTING_SHARE_OF] : TEXT("");

        if (common.size && whole.size && !text_equal(common, whole))
            return TEXT("");
        if (whole.size)
            common = whole;
    }
    return common;
}

static void declare_topic(struct column *columns, enum topic_id id, const struct match *match)
{
    const struct topic *topic = &topics[id];

    columns[KERNEL] = (struct column){"kernel", "Kernel", .key = true, .detail = match->count == 1};
    memcpy(columns + KEYS, topic->keys, sizeof topic->keys);
    for (size_t i = 0; i < QUANTITY_LIMIT; i++) {
        const struct quantity *of = &topic->quantities[i];
        struct column *own = &columns[QUANTITIES + i * QUANTITY_WIDTH];
        bool detail = of->detail || (of->stands_in && !match->lacks_first[id]);

        own[SIDE_A] =
            (struct column){of->a, of->title, of->unit, .help = of->help, .detail = detail};
        own[SIDE_A].overlaps = !of->unit; /* It is a count, whose rows overlap or differ in size. */
        own[SIDE_A].merge = of->unit ? NULL : "sum";
        own[SIDE_B] = own[SIDE_A];
        own[SIDE_B].name = of->b;
        own[GAP] = (struct column){of->gap, "Gap", of->unit, .help = GAP_HELP,
                                   .detail = detail || !of->shows_gap};
        own[RATIO] = (struct column){of->ratio, "Ratio", .help = "candidate over baseline",
                                     .detail = detail || of->shows_gap};
    }
}

static void write_topic(const struct match *match, enum topic_id topic, struct writer *writer)
{
    struct text whole = topic == TOPIC_PIPES ? common_whole(match) : TEXT("");
    struct buffer title = {0};

    buffer_printf(&title, "%s%s%.*s", topics[topic].title, whole.size ? ", with shares of " : "",
                  TEXT_ARGS(whole));

    struct column columns[QUANTITIES + QUANTITY_LIMIT * QUANTITY_WIDTH];
    struct table_spec spec = {topics[topic].id,  buffer_string(&title),    columns,
                              COUNT_OF(columns), .top = topics[topic].top, .optional = true};
    struct table table;

    declare_topic(columns, topic, match);
    twins_open(&table, &spec, &match->sides, writer);
    for (const struct pair *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        for (size_t row = 0; row < pair->change_counts[topic]; row++) {
            const struct change *change = &pair->changes[topic][row];

            table_text_if_any(&table, KERNEL, pair->row.key);
            for (size_t key = 0; key < KEY_LIMIT; key++)
                table_text_if_any(&table, KEYS + key, change->keys[key]);
            for (size_t i = 0; i < QUANTITY_LIMIT; i++) {
                size_t first = QUANTITIES + i * QUANTITY_WIDTH;

                table_cell(&table, first + SIDE_A, cell_of_figure(change->of[SIDE_A][i]));
                table_cell(&table, first + SIDE_B, cell_of_figure(change->of[SIDE_B][i]));
                table_cell(&table, first + GAP, cell_of_figure(change->gap[i]));
                table_cell(&table, first + RATIO, cell_of_figure(change->ratio[i]));
            }
            table_row(&table);
        }
    }
    table_finish(&table);
    buffer_free(&title);
}

/* The shares again with a row for each side, as a chart of bars needs them. */
static void write_pipe_bars(const struct match *match, struct writer *writer)
{
    struct rows table = {writer, {"pipe_shares", "Units and pipes, by side", .detail = true}};

    for (const struct pair *pair = match->pairs; pair < match->pairs + match->count; pair++) {
        for (size_t i = 0; i < pair->change_counts[TOPIC_PIPES] * SIDE_COUNT; i++) {
            const struct change *pipe = &pair->changes[TOPIC_PIPES][i / SIDE_COUNT];
            size_t side = i % SIDE_COUNT;

            PUT(&table, cell_of_text(pair->row.key), "kernel", "Kernel", .key = true);
            PUT(&table, cell_if_any(pipe->keys[0]), "core", "Cores", .key = true);
            PUT(&table, cell_if_any(pipe->keys[1]), "pipe", "Pipe", .key = true);
            PUT(&table, cell_of_string(match->sides.of[side].label), "label", "Side", .key = true);
            PUT(&table, cell_of_figure(pipe->of[side][PIPE_SHARE]), "share", "Active", "share");
            rows_next(&table);
        }
    }
    rows_finish(&table);
}

static void write_durations_view(const struct match *match, struct writer *writer)
{
    const char *labels[] = {match->sides.of[SIDE_A].label, match->sides.of[SIDE_B].label};

    if (match->count == 1 || !match->is_timed[SIDE_A] || !match->is_timed[SIDE_B]) {
        writer_start_view(writer, "summary", "table", NULL, "durations");
    } else {
        writer_start_view(writer, "summary", "gaps", NULL, "durations");
        writer_strings(writer, "sides", labels, SIDE_COUNT);
        writer_string(writer, "a", "a_mean_ns");
        writer_string(writer, "b", "b_mean_ns");
        writer_string(writer, "gap", "mean_gap_ns");
        writer_string(writer, "ratio", "mean_ratio");
    }
    writer_finish(writer);
}

static void finish_view(const struct match *match, struct writer *writer)
{
    if (match->shared > 1)
        writer_string(writer, "selector", "kernel");
    writer_finish(writer);
}

static void write_topic_views(const struct match *match, enum topic_id topic, struct writer *writer)
{
    writer_start_view(writer, "summary", "table", NULL, topics[topic].id);
    finish_view(match, writer);
    if (topic == TOPIC_PIPES) {
        writer_start_view(writer, "summary", "bars", NULL, "pipe_shares");
        writer_string(writer, "series", "core");
        writer_string(writer, "group", "pipe");
        writer_string(writer, "label", "label");
        writer_string(writer, "value", "share");
        writer_int(writer, "max", 1);
        finish_view(match, writer);
    }
}

void tables_write(const struct match *match, struct writer *writer)
{
    write_durations(match, writer);
    for (enum topic_id topic = 0; topic < TOPIC_COUNT; topic++)
        write_topic(match, topic, writer);
    write_pipe_bars(match, writer);
    write_sides(match, writer);

    writer_start_view(writer, "summary", "cards", NULL, "verdict");
    writer_finish(writer);
    write_durations_view(match, writer);
    for (enum topic_id topic = 0; topic < TOPIC_COUNT; topic++)
        if (match->has_rows[topic])
            write_topic_views(match, topic, writer);
}
