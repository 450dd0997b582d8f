#include "cause_tables.h"

#include "usage_tables.h"

static const char *const cause_names[CAUSE_COUNT] = {
    [CAUSE_HOST] = "not launched yet",
    [CAUSE_QUEUED] = "queued",
    [CAUSE_NO_LAUNCH] = "(no launch)",
};

void causes_write(const struct activity *activity, struct writer *writer)
{
    enum { CAUSE, GAPS, IDLE, STALLS, LONGEST, COLUMN_COUNT };
    static const struct column columns[COLUMN_COUNT] = {
        [CAUSE] = {"cause", "The next work was", .key = true},
        [GAPS] = {"gaps", "Gaps", .merge = "sum", .overlaps = true},
        [IDLE] = {"idle_ns", "Idle", "ns", "sum", .share = true},
        [STALLS] = {"stall_ns", "In stalls", "ns", "sum", .help = "in waits of 1 ms or more"},
        [LONGEST] = {"longest_ns", "Longest", "ns", "max"},
    };
    static const struct table_spec spec = {"idle_causes", "Causes of idle time", columns,
                                           COLUMN_COUNT, .sort = {"idle_ns"}};
    struct table table;

    table_open(&table, &spec, writer);
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const struct cause_total *total = &activity->causes[cause];

        if (total->gaps == 0)
            continue;
        table_text(&table, CAUSE, text_of(cause_names[cause]));
        table_int(&table, GAPS, total->gaps);
        table_int(&table, IDLE, total->idle_ns);
        table_int(&table, STALLS, total->stall_ns);
        table_int(&table, LONGEST, total->longest_ns);
        table_row(&table);
    }
    table_finish(&table);
}

/* Sets the cell `domain` and the name's, which follows it. */
static void set_range(struct table *table, size_t domain, const struct host *host, uint32_t row)
{
    table_text(table, domain, intern_text(&host->domains, intern_scope(&host->rows, row)));
    table_text(table, domain + 1, intern_text(&host->rows, row));
}

enum { RANGE_DOMAIN, RANGE_NAME, RANGE_IDLE, RANGE_HOST, RANGE_UNDER, RANGE_COLUMN_COUNT };

static void write_remainder(struct table *table, const char *name, int64_t idle_ns)
{
    table_text(table, RANGE_NAME, text_of(name));
    table_int(table, RANGE_IDLE, idle_ns);
    table_row(table);
}

void causes_write_ranges(const struct activity *activity, const struct host *host,
                         struct writer *writer)
{
    static const struct column columns[RANGE_COLUMN_COUNT] = {
        [RANGE_DOMAIN] = {"domain", "Domain", .key = true, .event = "domain"},
        [RANGE_NAME] = {"name", "Range", .key = true, .event = "name"},
        [RANGE_IDLE] = {"idle_ns", "Idle", "ns", "sum", .share = true,
                        .help = "while this was the innermost range"},
        [RANGE_HOST] = {"host_ns", "Host late", "ns", "sum",
                        .help = "the part of that before the next launch began"},
        [RANGE_UNDER] = {"under_ns", "Under", "ns", "sum", .overlaps = true,
                         .help = "idle time while it was open, at any depth"},
    };
    static const struct table_spec spec = {"idle_ranges",
                                           "What the host did while the GPU was idle",
                                           columns,
                                           RANGE_COLUMN_COUNT,
                                           .sort = {"idle_ns"},
                                           .top = 10};
    const struct idle_totals *totals = &host->totals;
    struct table table;

    table_open(&table, &spec, writer);
    for (uint32_t i = 0; i < host->rows.count; i++) {
        if (totals->rows[i].under_ns == 0)
            continue;
        set_range(&table, RANGE_DOMAIN, host, i);
        table_int(&table, RANGE_IDLE, totals->rows[i].idle_ns);
        table_int(&table, RANGE_HOST, totals->rows[i].host_ns);
        table_int(&table, RANGE_UNDER, totals->rows[i].under_ns);
        table_row(&table);
    }
    if (totals->no_range.idle_ns) {
        table_int(&table, RANGE_HOST, totals->no_range.host_ns);
        write_remainder(&table, "(no range)", totals->no_range.idle_ns);
    }
    if (activity->causes[CAUSE_NO_LAUNCH].idle_ns)
        write_remainder(&table, cause_names[CAUSE_NO_LAUNCH],
                        activity->causes[CAUSE_NO_LAUNCH].idle_ns);
    table_finish(&table);
}

static const char *main_cause(const struct listed_gap *listed)
{
    enum cause largest = CAUSE_HOST;

    if (listed->place != GAP_BETWEEN)
        return listed->place == GAP_BEFORE ? "first" : "none";
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (gap_part(&listed->gap, cause) > gap_part(&listed->gap, largest))
            largest = cause;
    return cause_names[largest];
}

void causes_write_gaps(const struct activity *activity, const struct host *host,
                       struct writer *writer)
{
    enum { DEVICE, START, LENGTH, CAUSE, HOST, DOMAIN, RANGE, COLUMN_COUNT };
    static const struct column columns[COLUMN_COUNT] = {
        [DEVICE] = {"device", "Device", .key = true, .event = "device"},
        [START] = {"ts_ns", "Start", "ns", .key = true, .event = "ts_ns"},
        [LENGTH] = {"dur_ns", "Length", "ns", .event = "dur_ns"},
        [CAUSE] = {"cause", "The next work was"},
        [HOST] = {"host_ns", "Host late", "ns", .detail = true},
        [DOMAIN] = {"domain", "Domain", .detail = true},
        [RANGE] = {"range", "Range", .help = "the innermost that holds at least half of the gap"},
    };
    static const struct table_spec spec = {"idle_gaps", "Longest gaps", columns, COLUMN_COUNT,
                                           .sort = {"dur_ns"}};
    struct table table;

    table_open(&table, &spec, writer);
    for (size_t i = 0; i < host->longest.count; i++) {
        const struct listed_gap *listed = &host->longest.gaps[i];

        usage_set_device(&table, DEVICE, activity, listed->gap.device);
        table_int(&table, START, listed->gap.start);
        table_int(&table, LENGTH, gap_length(&listed->gap));
        table_text(&table, CAUSE, text_of(main_cause(listed)));
        if (listed->gap.thread != NO_THREAD && listed->place != GAP_AFTER)
            table_int(&table, HOST, gap_part(&listed->gap, CAUSE_HOST));
        if (listed->row != NO_ROW)
            set_range(&table, DOMAIN, host, listed->row);
        table_row(&table);
    }
    table_finish(&table);
}
