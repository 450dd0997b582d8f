/* The compute load of each block: shares of time, and the counters behind them. */
#include "../read/compute_loads.h"
#include "../read/distribution.h"
#include "section_writers.h"

enum { SUMMARY_TOP = 8 };

static const char *const group_names[LOAD_GROUPS] = {"pipe", "breakdown", "wait", "conflict"};

struct compute {
    int64_t shares, counters;
    struct distributions by_name; /* the scope is group * CORE_KINDS + kind */
    const char *basis;
};

static void count_load(void *context, const struct load *load)
{
    struct compute *compute = context;

    if (load->group == LOAD_COUNTER) {
        compute->counters++;
        return;
    }
    compute->shares++;
    compute->basis = basis_phrases[load->basis];
    if (load->group != LOAD_PIPE && !isnan(load->value))
        distributions_add(&compute->by_name, load->group * CORE_KINDS + core_kind_of(load->subcore),
                          load->name, load->value);
}

static struct cell cell_of_figure(double value)
{
    if (fabs(value) < (double)JSON_EXACT_LIMIT && value == floor(value))
        return cell_of_int((int64_t)value);
    return cell_if(!isnan(value), cell_of_real(seven_digits(value)));
}

static void write_share(void *rows, const struct load *load)
{
    if (load->group == LOAD_COUNTER)
        return;
    PUT(rows, cell_of_int(load->block), "block", "Block", .key = true);
    PUT(rows, cell_if_any(load->subcore), "subcore", "Sub-core", .key = true);
    PUT(rows, cell_of_text(load->name), "name", "Name", .key = true);
    PUT(rows, cell_of_figure(load->value), "share", "Share", "share");
    PUT(rows, cell_of_string(basis_phrases[load->basis]), "share_of", "Of");
    PUT(rows, cell_of_string(group_names[load->group]), "group", "Group");
    PUT(rows, cell_of_figure(load->cycles), "cycles", "Cycles", .merge = "sum", .overlaps = true);
    rows_next(rows);
}

static void write_counter(void *rows, const struct load *load)
{
    if (load->group != LOAD_COUNTER)
        return;
    PUT(rows, cell_of_int(load->block), "block", "Block", .key = true);
    PUT(rows, cell_if_any(load->subcore), "subcore", "Sub-core", .key = true);
    PUT(rows, cell_of_text(load->name), "name", "Counter", .key = true);
    PUT(rows, cell_of_figure(load->value), "value", "Value", .merge = "sum", .overlaps = true);
    PUT(rows, cell_of_string(load->unit), "unit", "Unit", .key = true); /* A name can have two. */
    rows_next(rows);
}

static void write_long_table(struct section *section, struct load_source source, const char *id,
                             const char *title, void (*write)(void *rows, const struct load *load))
{
    struct rows rows = {section->writer, {id, title, .detail = !section->is_named}};

    loads_visit(source, (struct load_visitor){write, &rows});
    rows_finish(&rows);
}

/* The pipes themselves are in the summary's table. */
static void write_overview(struct section *section, const struct compute *compute)
{
    const char *title =
        arena_printf(section->launch->arena, "Operand types, waits and conflicts, as shares of %s",
                     compute->basis);
    struct rows rows = {
        section->writer,
        {"compute_summary", title, .sort = {"median"}, .top = section->is_named ? 0 : SUMMARY_TOP}};

    for (size_t i = 0; i < compute->by_name.count; i++) {
        const struct distribution *shares = &compute->by_name.items[i];

        if (shares->max <= 0)
            continue;
        PUT(&rows, cell_of_string(core_kind_names[shares->scope % CORE_KINDS]), "core", "Cores",
            .key = true);
        PUT(&rows, cell_of_text(shares->name), "name", "Name", .key = true);
        PUT(&rows, cell_of_string(group_names[shares->scope / CORE_KINDS]), "group", "Group");
        PUT(&rows, cell_of_figure(shares->median), "median", "Median", "share");
        PUT(&rows, cell_of_figure(shares->min), "min", "Least", "share");
        PUT(&rows, cell_of_figure(shares->max), "max", "Most", "share");
        rows_next(&rows);
    }
    rows_finish(&rows);
    if (rows.count)
        section_view(section, "table", title, "compute_summary", "");
}

void write_compute(struct section *section)
{
    struct load_source source = loads_choose(section->launch);
    struct compute compute = {0};
    int64_t skipped = loads_visit(source, (struct load_visitor){count_load, &compute});

    section->replay = source.replay;
    distributions_sort(&compute.by_name);
    section_warn_of_skipped(section, "compute figures", skipped);
    if (compute.shares) {
        write_overview(section, &compute);
        write_long_table(section, source, "compute", "Compute load", write_share);
        section_view(
            section, "bars",
            arena_printf(section->launch->arena, "Compute load, as shares of %s", compute.basis),
            "compute", "selector=block series=subcore group=group label=name value=share max=1");
        section_count(section, "compute_shares", compute.shares);
    }
    if (compute.counters) {
        write_long_table(section, source, "compute_counters", "Compute counters", write_counter);
        section_view(section, "table", "Compute counters", "compute_counters", "selector=block");
        section_count(section, "compute_counters", compute.counters);
    }
    distributions_free(&compute.by_name);
}
