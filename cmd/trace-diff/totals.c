#include "totals.h"

#include <math.h>

static const double ahead_beyond = 1.2;

static bool add_role(struct buffer *key, const struct run *run, const struct bucket *bucket,
                     const void *unused)
{
    (void)run;
    (void)unused;
    breakdown_set_apart(key, bucket);
    return true;
}

struct totals totals_make(struct comparison *comparison)
{
    struct totals totals = {0};
    struct breakdown roles;

    breakdown_make(&roles, comparison, (struct grouping){BY_LAYER, .add_key = add_role});
    for (size_t i = 0; i < roles.count; i++) {
        roles.rows[i].key = TEXT("");
        if (roles.rows[i].role != ROLE_COPY)
            *(roles.rows[i].role == ROLE_KERNEL ? &totals.kernels : &totals.collectives) =
                roles.rows[i];
    }
    breakdown_free(&roles);
    return totals;
}

/* The span of the work per step, on the average GPU. */
static double elapsed_of(const struct comparison *comparison, size_t side)
{
    const struct gpu_time *busy = &comparison->runs[side].busy;

    return busy->gpus ? comparison_per_step(comparison, side, busy->span_ns) / (double)busy->gpus
                      : 0;
}

bool totals_host_runs_ahead(const struct comparison *comparison, size_t side)
{
    const struct spread *wall_ns = &comparison->sides.of[side].wall_ns;

    return comparison->sides.by_step && wall_ns->count &&
           elapsed_of(comparison, side) > ahead_beyond * spread_mean(wall_ns);
}

double totals_wall(const struct comparison *comparison, size_t side)
{
    double annotation = spread_mean(&comparison->sides.of[side].wall_ns);

    return totals_either_host_runs_ahead(comparison)
               ? fmax(annotation, elapsed_of(comparison, side))
               : annotation;
}

enum {
    SIDE,
    LABEL,
    STEPS,
    WALL,
    ELAPSED,
    STEP_KERNEL,
    STEP_COLLECTIVE,
    STEP_NET_KERNEL,
    STEP_NET_COLLECTIVE,
    BUSY_SHARE,
    KERNELS,
    KERNEL_NS,
    NET_NS,
    REQUESTS,
    TOKENS,
    BUSY,
    SPAN,
};

static const struct column total_columns[] = {
    [SIDE] = {"side", "Side", .key = true, .detail = true},
    [LABEL] = {"label", "Side"},
    [STEPS] = {"steps", "Steps"},
    [WALL] = {"step_wall_ns", "Step wall", "ns", .help = "the length of a step's annotation"},
    [ELAPSED] = {"step_span_ns", "Step span", "ns",
                 .help = "the longer of that and the time from its first GPU work to its last"},
    [STEP_KERNEL] = {"step_kernel_ns", "Step kernels", "ns", .help = "without collectives"},
    [STEP_COLLECTIVE] = {"step_collective_ns", "Step collectives", "ns"},
    [STEP_NET_KERNEL] = {"step_net_kernel_ns", "Net kernels", "ns",
                         .help = "per step, without collectives"},
    [STEP_NET_COLLECTIVE] = {"step_net_collective_ns", "Net collectives", "ns", .help = "per step"},
    [BUSY_SHARE] = {"busy_share", "GPU busy", "share", .help = "with any work running"},
    [KERNELS] = {"kernels", "Kernel count", NULL, "sum", .overlaps = true},
    [KERNEL_NS] = {"kernel_ns", "Kernel total", "ns", .help = "in all steps, with collectives"},
    [NET_NS] = {"net_ns", "Net total", "ns", .help = NET_HELP},
    [REQUESTS] = {"requests", "Requests"},
    [TOKENS] = {"tokens", "Tokens"},
    [BUSY] = {"busy_ns", "Busy", "ns", .detail = true},
    [SPAN] = {"span_ns", "Span", "ns", .detail = true},
};

static void set_mean(struct table *table, size_t column, const struct spread *spread)
{
    table_quotient(table, column, (double)spread->sum, (double)spread->count);
}

static void write_side(struct table *table, const struct totals *totals, size_t index,
                       const struct comparison *comparison)
{
    const struct side *side = &comparison->sides.of[index];
    const struct gpu_time *busy = &comparison->runs[index].busy;

    table_text(table, SIDE, side_letter(index));
    table_text(table, LABEL, text_of(side->label));
    table_int(table, STEPS, side->steps);
    set_mean(table, WALL, &side->wall_ns);
    set_mean(table, REQUESTS, &side->requests);
    set_mean(table, TOKENS, &side->tokens);
    if (comparison->sides.by_step) {
        const struct gap_side *kernels = &totals->kernels.of[index];
        const struct gap_side *collectives = &totals->collectives.of[index];

        table_real(table, STEP_KERNEL, comparison_per_step(comparison, index, kernels->amount.ns));
        table_real(table, STEP_COLLECTIVE,
                   comparison_per_step(comparison, index, collectives->amount.ns));
        table_real(table, STEP_NET_KERNEL, kernels->ns_per_step);
        table_real(table, STEP_NET_COLLECTIVE, collectives->ns_per_step);
    }
    if (comparison->sides.by_step && busy->gpus)
        table_real(table, ELAPSED, elapsed_of(comparison, index));
    if (busy->gpus) {
        table_quotient(table, BUSY_SHARE, (double)busy->busy_ns, (double)busy->span_ns);
        table_int(table, BUSY, busy->busy_ns);
        table_int(table, SPAN, busy->span_ns);
    }
    table_int(table, KERNELS, side->kernels.count);
    table_int(table, KERNEL_NS, side->kernels.ns);
    table_int(table, NET_NS, amount_net(comparison->runs[index].kernels));
    table_row(table);
}

void totals_write(const struct totals *totals, struct comparison *comparison)
{
    static const struct table_spec spec = {"totals", "Totals", total_columns,
                                           COUNT_OF(total_columns)};
    bool shows_net = comparison_shows_net(comparison);
    struct table table;
    struct column *columns = comparison_open_table(comparison, &table, &spec);

    columns[ELAPSED].detail = !totals_either_host_runs_ahead(comparison);
    columns[STEP_KERNEL].detail = columns[STEP_COLLECTIVE].detail = shows_net;
    columns[STEP_NET_KERNEL].detail = columns[STEP_NET_COLLECTIVE].detail = !shows_net;
    columns[NET_NS].detail = !shows_net || comparison->sides.by_step;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        write_side(&table, totals, side, comparison);
    table_finish(&table);
}

enum { REASON, NS, GAP = NS + SIDE_COUNT, COUNT, STATUS = COUNT + SIDE_COUNT };

static const struct column excluded_columns[] = {
    [REASON] = {"name", "Work", .key = true},
    TWINS(NS, "ns", "total", "ns", "sum"),
    [GAP] = {"gap_ns", "Gap", "ns", "sum", .detail = true},
    TWINS(COUNT, "count", "count", NULL, "sum"),
    [STATUS] = {"status", "Status", .detail = true},
};

static const char *const reasons[SCOPE_COUNT] = {
    [SCOPE_NO_STEP] = "(outside every step)",
    [SCOPE_NO_LAUNCH] = "(no launch)",
    [SCOPE_OTHER_PHASE] = "(outside the phase)",
};

static struct amount excluded_from(const struct side *side, enum scope scope)
{
    struct amount amount = {0};

    if (!side->counts[scope]) {
        amount_add(&amount, side->kernels_in[scope]);
        amount_add(&amount, side->copies_in[scope]);
    }
    return amount;
}

void totals_write_excluded(struct comparison *comparison)
{
    static const struct table_spec spec = {"excluded", "Left out of the comparison",
                                           excluded_columns, COUNT_OF(excluded_columns),
                                           .optional = true};
    struct table table;

    comparison_open_table(comparison, &table, &spec);
    for (enum scope scope = SCOPE_NO_STEP; scope < SCOPE_COUNT; scope++) {
        struct amount a = excluded_from(&comparison->sides.of[SIDE_A], scope);
        struct amount b = excluded_from(&comparison->sides.of[SIDE_B], scope);

        if (!a.count && !b.count)
            continue;
        table_text(&table, REASON, text_of(reasons[scope]));
        table_int(&table, NS + SIDE_A, a.ns);
        table_int(&table, NS + SIDE_B, b.ns);
        table_int(&table, GAP, b.ns - a.ns);
        table_int(&table, COUNT + SIDE_A, a.count);
        table_int(&table, COUNT + SIDE_B, b.count);
        table_text(&table, STATUS, TEXT("excluded"));
        table_row(&table);
    }
    table_finish(&table);
}
