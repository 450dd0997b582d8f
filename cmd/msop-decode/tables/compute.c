/* The compute load of each block: shares of time, and the counters behind them. */
#include "../read/compute_loads.h"
#include "../read/distribution.h"
#include "base/alloc.h"
#include "section_writers.h"

enum { SUMMARY_TOP = 8 };

static const char *const group_names[LOAD_GROUPS] = {"pipe", "breakdown", "wait", "conflict"};

struct compute {
    struct section *section;
    struct load_source source;
    int64_t shares, counters;
    struct distributions by_name; /* the scope is group * CORE_KINDS + kind */
    const char *basis;
};

/* The columns of both long tables. */
enum { BLOCK, SUBCORE, NAME, VALUE, UNIT, GROUP, CYCLES };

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

static void set_real(struct table *table, size_t column, double value)
{
    if (fabs(value) < (double)JSON_EXACT_LIMIT && value == floor(value))
        table_int(table, column, (int64_t)value);
    else if (!isnan(value))
        table_real(table, column, seven_digits(value));
}

static void set_load(struct table *table, const struct load *load)
{
    table_int(table, BLOCK, load->block);
    table_text_if_any(table, SUBCORE, load->subcore);
    table_text(table, NAME, load->name);
    set_real(table, VALUE, load->value);
    put_string(table, UNIT, load->unit);
}

static void write_share(void *table, const struct load *load)
{
    if (load->group != LOAD_COUNTER) {
        set_load(table, load);
        table_text(table, UNIT, text_of(basis_phrases[load->basis]));
        table_text(table, GROUP, text_of(group_names[load->group]));
        set_real(table, CYCLES, load->cycles);
        table_row(table);
    }
}

static void write_counter(void *table, const struct load *load)
{
    if (load->group == LOAD_COUNTER) {
        set_load(table, load);
        table_row(table);
    }
}

static void write_long_table(const struct compute *compute, struct table_spec spec,
                             void (*write)(void *table, const struct load *load))
{
    struct table table;

    spec.detail = !compute->section->is_named;
    table_open(&table, &spec, compute->section->writer);
    loads_visit(compute->source, (struct load_visitor){write, &table});
    table_finish(&table);
}

static void write_shares(const struct compute *compute)
{
    static const struct column columns[] = {
        [BLOCK] = {"block", "Block", .key = true},
        [SUBCORE] = {"subcore", "Sub-core", .key = true},
        [NAME] = {"name", "Name", .key = true},
        [VALUE] = {"share", "Share", "share"},
        [UNIT] = {"share_of", "Of"},
        [GROUP] = {"group", "Group"},
        [CYCLES] = {"cycles", "Cycles"},
    };
    struct section *section = compute->section;

    write_long_table(compute,
                     (struct table_spec){"compute", "Compute load", columns, COUNT_OF(columns)},
                     write_share);
    section_start_view(section, "bars", "Compute load", "compute",
                       "selector=block series=subcore group=group label=name value=share");
    writer_int(section->writer, "max", 1);
    writer_finish(section->writer);
    section_count(section, "compute_shares", compute->shares);
}

static void write_counters(const struct compute *compute)
{
    static const struct column columns[] = {
        [BLOCK] = {"block", "Block", .key = true}, [SUBCORE] = {"subcore", "Sub-core", .key = true},
        [NAME] = {"name", "Counter", .key = true}, [VALUE] = {"value", "Value"},
        [UNIT] = {"unit", "Unit", .key = true}, /* One name can come with two. */
    };
    struct section *section = compute->section;

    write_long_table(
        compute,
        (struct table_spec){"compute_counters", "Compute counters", columns, COUNT_OF(columns)},
        write_counter);
    section_view(section, "table", "Compute counters", "compute_counters", "selector=block");
    section_count(section, "compute_counters", compute->counters);
}

/* The pipes themselves are in the summary's table. */
static void write_overview(const struct compute *compute)
{
    enum { CORE, FIGURE, KIND, MEDIAN, MIN, MAX };
    static const struct column columns[] = {
        [CORE] = {"core", "Cores", .key = true},
        [FIGURE] = {"name", "Name", .key = true},
        [KIND] = {"group", "Group"},
        [MEDIAN] = {"median", "Median", "share"},
        [MIN] = {"min", "Least", "share"},
        [MAX] = {"max", "Most", "share"},
    };
    struct section *section = compute->section;
    char *title =
        alloc_printf("Operand types, waits and conflicts, as shares of %s", compute->basis);
    const struct table_spec spec = {"compute_summary",
                                    title,
                                    columns,
                                    COUNT_OF(columns),
                                    .sort = {"median"},
                                    .top = section->is_named ? 0 : SUMMARY_TOP,
                                    .optional = true};
    struct table table;

    table_open_copy(&table, &spec, section->writer);
    for (size_t i = 0; i < compute->by_name.count; i++) {
        const struct distribution *shares = &compute->by_name.items[i];

        if (shares->max <= 0)
            continue;
        table_text(&table, CORE, text_of(core_kind_names[shares->scope % CORE_KINDS]));
        table_text(&table, FIGURE, shares->name);
        table_text(&table, KIND, text_of(group_names[shares->scope / CORE_KINDS]));
        set_real(&table, MEDIAN, shares->median);
        set_real(&table, MIN, shares->min);
        set_real(&table, MAX, shares->max);
        table_row(&table);
    }
    if (!table.is_deferred)
        section_view(section, "table", title, "compute_summary", "");
    table_finish(&table);
    free(title);
}

void write_compute(struct section *section)
{
    struct compute compute = {section, loads_choose(section->launch)};
    int64_t skipped = loads_visit(compute.source, (struct load_visitor){count_load, &compute});

    section->replay = compute.source.replay;
    distributions_sort(&compute.by_name);
    section_warn_of_skipped(section, "compute figures", skipped);
    if (compute.shares) {
        write_overview(&compute);
        write_shares(&compute);
    }
    if (compute.counters)
        write_counters(&compute);
    distributions_free(&compute.by_name);
}
