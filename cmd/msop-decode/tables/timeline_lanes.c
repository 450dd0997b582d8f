/* How busy a timeline's lanes were, one by one and summed by pipe, and the view that draws them. */
#include "../read/hardware_names.h"
#include "base/alloc.h"
#include "track_writers.h"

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

static void put_busy(struct rows *rows, int64_t nanos)
{
    PUT(rows, cell_of_int(nanos), "busy_ns", "Busy", "ns", "sum", .overlaps = true,
        .help = "time within at least one slice of work");
}

static void put_waiting(struct rows *rows, int64_t nanos)
{
    PUT(rows, cell_of_int(nanos), "wait_ns", "Waiting", "ns", "sum", .overlaps = true,
        .help = "time in setting or waiting for a flag or an event");
}

static struct cell quotient(int64_t part, int64_t whole)
{
    return cell_if(whole != 0, cell_of_real((double)part / (double)whole));
}

static void write_pipes(struct rows *rows, int64_t span_ns, const struct lane_row *lanes,
                        size_t count)
{
    for (const struct lane_row *row = lanes; row < lanes + count;) {
        struct pipe_total total = sum_pipe(row, lanes + count, span_ns);

        PUT(rows, cell_of_text(row->pipe), "pipe", "Pipe", .key = true);
        PUT(rows, cell_of_int(total.lanes), "lanes", "Cores", .merge = "sum",
            .help = "the cores on which it has slices", .overlaps = true);
        PUT(rows, cell_of_int(total.slices), "slices", "Slices", .merge = "sum");
        put_busy(rows, total.busy_ns);
        PUT(rows, quotient(total.busy_ns, total.span_ns), "busy_share", "Of span", "share", "ratio",
            {"busy_ns", "span_ns"}, .overlaps = true);
        PUT(rows, quotient(total.most_busy_ns, span_ns), "max_busy_share", "Busiest core", "share",
            "max", .overlaps = true);
        put_waiting(rows, total.wait_ns);
        PUT(rows, quotient(total.wait_ns, total.span_ns), "wait_share", "Of span", "share", "ratio",
            {"wait_ns", "span_ns"}, .overlaps = true);
        PUT(rows, cell_of_int(total.span_ns), "span_ns", "Span", "ns", "sum",
            .help = "the timeline's span, once for each core", .overlaps = true, .detail = true);
        rows_next(rows);
        row += total.lanes;
    }
    rows_finish(rows);
}

static void write_lanes(struct rows *rows, const struct track *track, const struct lane_row *lanes,
                        size_t count)
{
    int64_t span_ns = cover_span(&track->slices);

    for (const struct lane_row *row = lanes; row < lanes + count; row++) {
        PUT(rows, cell_of_text(lanes_pid(&track->lanes, row->lane)), "pid", "Pid", .key = true,
            .detail = true);
        PUT(rows, cell_of_text(lanes_tid(&track->lanes, row->lane)), "tid", "Tid", .key = true,
            .detail = true);
        PUT(rows, cell_of_text(row->core), "core", "Core");
        PUT(rows, cell_of_text(row->pipe), "pipe", "Pipe");
        PUT(rows, cell_of_int(row->use->slices), "slices", "Slices", .merge = "sum");
        PUT(rows, cell_of_int(row->use->all.start), "start_ns", "First", "ns");
        PUT(rows, cell_of_int(row->use->all.end), "end_ns", "Last", "ns");
        put_busy(rows, row->use->busy.union_ns);
        PUT(rows, quotient(row->use->busy.union_ns, span_ns), "busy_share", "Of span", "share");
        put_waiting(rows, row->use->waiting.union_ns);
        PUT(rows, quotient(row->use->waiting.union_ns, span_ns), "wait_share", "Of span", "share");
        rows_next(rows);
    }
    rows_finish(rows);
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
    struct rows by_pipe = {section->writer, names->pipes},
                by_lane = {section->writer, names->lanes};
    struct lane_row *rows = alloc_zeroed(track->lanes.tids.count, sizeof *rows);
    size_t count = list_rows(track, rows);

    by_lane.spec.detail = !section->is_named;
    qsort(rows, count, sizeof *rows, compare_pipes);
    write_pipes(&by_pipe, cover_span(&track->slices), rows, count);
    qsort(rows, count, sizeof *rows, compare_lanes);
    write_lanes(&by_lane, track, rows, count);
    write_view(section, track, names);
    section_count(section, "slices", track->counts[KIND_RANGE]);
    section_count(section, "lanes", (int64_t)count);
    section_count(section, "flows", track->counts[KIND_FLOW]);
    section_count(section, "counter_samples", track->counts[KIND_COUNTER]);
    free(rows);
}
