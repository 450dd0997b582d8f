#include "timeline_lanes.h"

#include "../read/hardware_names.h"
#include "../read/values.h"
#include "base/alloc.h"

/* A lane that has slices. Its texts end in a NUL. */
struct lane_row {
    uint32_t lane;
    struct text core, pipe;
    int64_t core_index, lane_index;
    size_t process, rank;
    const struct lane_use *use;
};

struct pipe_total {
    int64_t lanes, slices, busy_ns, wait_ns, span_ns, most_busy_ns;
};

static const char *const BUSY_HELP = "time within at least one slice of work";
static const char *const WAIT_HELP = "time in setting or waiting for a flag or an event";

static int compare_pipes(const void *first, const void *second)
{
    const struct lane_row *a = first, *b = second;
    int order = COMPARE(a->rank, b->rank);

    order = order ? order : value_compare_names(a->pipe.data, b->pipe.data);
    return order ? order : COMPARE(a->lane, b->lane);
}

static int compare_lanes(const void *first, const void *second)
{
    const struct lane_row *a = first, *b = second;
    int order = COMPARE(a->core_index, b->core_index);

    order = order ? order : value_compare_names(a->core.data, b->core.data);
    order = order ? order : COMPARE(a->process, b->process);
    order = order ? order : COMPARE(a->lane_index, b->lane_index);
    return order ? order : compare_pipes(a, b);
}

static int64_t index_of(const struct process_or_thread *named)
{
    return named->is_sorted ? named->sort_index : INT64_MAX;
}

static size_t list_rows(const struct track *track, struct lane_row *rows)
{
    const struct lanes *lanes = &track->lanes;
    size_t count = 0;

    for (uint32_t lane = 0; lane < lanes->tids.count; lane++)
        if (track->uses[lane].slices > 0)
            rows[count++] = (struct lane_row){lane,
                                              track_core(track, lane),
                                              track_pipe(track, lane),
                                              index_of(lanes_process(lanes, lane)),
                                              index_of(&lanes->threads[lane]),
                                              intern_scope(&lanes->tids, lane),
                                              pipe_rank(track_pipe(track, lane)),
                                              &track->uses[lane]};
    return count;
}

/* Sums the first row's pipe, whose lanes are neighbours. */
static struct pipe_total sum_pipe(const struct lane_row *first, const struct lane_row *end,
                                  int64_t span_ns)
{
    struct pipe_total total = {0};

    for (const struct lane_row *row = first; row < end && text_equal(row->pipe, first->pipe);
         row++) {
        total.lanes++;
        total.slices += row->use->slices;
        number_add(&total.busy_ns, row->use->busy.union_ns);
        number_add(&total.wait_ns, row->use->waiting.union_ns);
        number_add(&total.span_ns, span_ns);
        total.most_busy_ns = number_max(total.most_busy_ns, row->use->busy.union_ns);
    }
    return total;
}

static void write_pipes(struct section *section, const struct track *track, struct table_spec spec,
                        const struct lane_row *rows, size_t count)
{
    enum { PIPE, LANES, SLICES, BUSY, BUSY_SHARE, MOST_BUSY, WAIT, WAIT_SHARE, SPAN };
    const struct column columns[] = {
        [PIPE] = {"pipe", "Pipe", .key = true},
        [LANES] = {"lanes", "Cores", .merge = "sum", .help = "the cores on which it has slices",
                   .overlaps = true},
        [SLICES] = {"slices", "Slices", .merge = "sum"},
        [BUSY] = {"busy_ns", "Busy", "ns", "sum", .help = BUSY_HELP, .overlaps = true},
        [BUSY_SHARE] =
            {"busy_share", "Of span", "share", "ratio", {"busy_ns", "span_ns"}, .overlaps = true},
        [MOST_BUSY] = {"max_busy_share", "Busiest core", "share", "max", .overlaps = true},
        [WAIT] = {"wait_ns", "Waiting", "ns", "sum", .help = WAIT_HELP, .overlaps = true},
        [WAIT_SHARE] =
            {"wait_share", "Of span", "share", "ratio", {"wait_ns", "span_ns"}, .overlaps = true},
        [SPAN] = {"span_ns", "Span", "ns", "sum", .help = "the timeline's span, once for each core",
                  .overlaps = true, .detail = true},
    };
    int64_t span_ns = cover_span(&track->slices);
    struct table table;

    spec.columns = columns;
    spec.column_count = COUNT_OF(columns);
    table_open(&table, &spec, section->writer);
    for (const struct lane_row *row = rows; row < rows + count;) {
        struct pipe_total total = sum_pipe(row, rows + count, span_ns);

        table_text(&table, PIPE, row->pipe);
        table_int(&table, LANES, total.lanes);
        table_int(&table, SLICES, total.slices);
        table_int(&table, BUSY, total.busy_ns);
        table_quotient(&table, BUSY_SHARE, (double)total.busy_ns, (double)total.span_ns);
        table_quotient(&table, MOST_BUSY, (double)total.most_busy_ns, (double)span_ns);
        table_int(&table, WAIT, total.wait_ns);
        table_quotient(&table, WAIT_SHARE, (double)total.wait_ns, (double)total.span_ns);
        table_int(&table, SPAN, total.span_ns);
        table_row(&table);
        row += total.lanes;
    }
    table_finish(&table);
}

static void write_lanes(struct section *section, const struct track *track, struct table_spec spec,
                        const struct lane_row *rows, size_t count)
{
    enum { PID, TID, CORE, PIPE, SLICES, START, END, BUSY, BUSY_SHARE, WAIT, WAIT_SHARE };
    const struct column columns[] = {
        [PID] = {"pid", "Pid", .key = true, .detail = true},
        [TID] = {"tid", "Tid", .key = true, .detail = true},
        [CORE] = {"core", "Core"},
        [PIPE] = {"pipe", "Pipe"},
        [SLICES] = {"slices", "Slices", .merge = "sum"},
        [START] = {"start_ns", "First", "ns"},
        [END] = {"end_ns", "Last", "ns"},
        [BUSY] = {"busy_ns", "Busy", "ns", "sum", .help = BUSY_HELP, .overlaps = true},
        [BUSY_SHARE] = {"busy_share", "Of span", "share"},
        [WAIT] = {"wait_ns", "Waiting", "ns", "sum", .help = WAIT_HELP, .overlaps = true},
        [WAIT_SHARE] = {"wait_share", "Of span", "share"},
    };
    struct table table;

    spec.columns = columns;
    spec.column_count = COUNT_OF(columns);
    table_open(&table, &spec, section->writer);
    for (const struct lane_row *row = rows; row < rows + count; row++) {
        table_text(&table, PID, lanes_pid(&track->lanes, row->lane));
        table_text(&table, TID, lanes_tid(&track->lanes, row->lane));
        table_text(&table, CORE, row->core);
        table_text(&table, PIPE, row->pipe);
        table_int(&table, SLICES, row->use->slices);
        table_int(&table, START, row->use->all.start);
        table_int(&table, END, row->use->all.end);
        table_int(&table, BUSY, row->use->busy.union_ns);
        table_quotient(&table, BUSY_SHARE, (double)row->use->busy.union_ns,
                       (double)cover_span(&track->slices));
        table_int(&table, WAIT, row->use->waiting.union_ns);
        table_quotient(&table, WAIT_SHARE, (double)row->use->waiting.union_ns,
                       (double)cover_span(&track->slices));
        table_row(&table);
    }
    table_finish(&table);
}

static const struct page_names {
    const char *title, *tables;
    struct table_spec pipes, lanes;
} page_names[] = {
    {"Pipe timeline",
     "timeline_pipes timeline_lanes",
     {"timeline_pipes", "Pipe timeline, by pipe", .top = 20},
     {"timeline_lanes", "Pipe timeline, by lane"}},
    {"Instruction timeline",
     "instruction_timeline_pipes instruction_timeline_lanes",
     {"instruction_timeline_pipes", "Instruction timeline, by pipe", .top = 20},
     {"instruction_timeline_lanes", "Instruction timeline, by lane"}},
};

static void write_view(struct section *section, const struct track *track,
                       const struct page_names *names)
{
    struct writer *writer = section->writer;

    section_start_view(section, "timeline", names->title, names->tables, "");
    writer_string(writer, "track", track->name);
    writer_string(writer, "lanes", names->lanes.id);
    writer_string(writer, "group", "core");
    writer_string(writer, "label", "pipe");
    writer_int(writer, "start_ns", track->slices.start);
    writer_int(writer, "end_ns", track->slices.end);
    if (track_origin(track) != 0)
        writer_int(writer, "origin_ns", track_origin(track));
    writer_finish(writer);
}

void track_write_tables(struct section *section, const struct track *track)
{
    const struct page_names *names = &page_names[strcmp(track->name, "timeline") != 0];
    struct table_spec lanes = names->lanes;
    struct lane_row *rows = alloc_zeroed(track->lanes.tids.count, sizeof *rows);
    size_t count = list_rows(track, rows);

    lanes.detail = !section->is_named;
    qsort(rows, count, sizeof *rows, compare_pipes);
    write_pipes(section, track, names->pipes, rows, count);
    qsort(rows, count, sizeof *rows, compare_lanes);
    write_lanes(section, track, lanes, rows, count);
    write_view(section, track, names);
    section_count(section, "slices", track->counts[KIND_RANGE]);
    section_count(section, "lanes", (int64_t)count);
    section_count(section, "flows", track->counts[KIND_FLOW]);
    section_count(section, "counter_samples", track->counts[KIND_COUNTER]);
    free(rows);
}
