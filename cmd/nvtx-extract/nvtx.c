#include "nvtx.h"

#include "stream/notes.h"

/* The numbers are the same in every version, and old exports lack the table that names them. */
enum event_type {
    MARK = 34,
    PUSH_POP = 59,
    START_END = 60,
    IMPORTED_MARK = 65,
    IMPORTED_PUSH_POP = 70,
    IMPORTED_START_END = 71,
};

/* Even an empty column takes time, so a scan ends after the last group that is needed. */
enum { START, END, TYPE, THREAD, DOMAIN_ID, CATEGORY, LABEL, LABEL_ID };
enum { DATA = LABEL_ID + 1, DATA_ID, BLOB };
enum { END_THREAD = BLOB + 1, UINT64, INT64, UINT32, INT32, DOUBLE, FLOAT };

/* The one column that is set tells the payload's type. */
static void add_payload(struct buffer *out, const struct sql_row *row)
{
    size_t column = UINT64;

    while (column <= FLOAT && !sql_has(row, column))
        column++;
    if (column > FLOAT)
        return;
    buffer_add(out, TEXT(",\"payload\":"));
    if (column >= DOUBLE)
        json_add_real(out, sqlite3_value_double(row->values[column]));
    else if (column == UINT64 && sql_int(row, column) < 0) /* SQLite has no unsigned type. */
        buffer_printf(out, "\"%llu\"", (unsigned long long)sql_int(row, column));
    else
        json_add_int(out, sql_int(row, column));
}

/* An extended payload, which nsys has turned into JSON. Anything else is kept as a string. */
static void add_data(struct nvtx *nvtx, const struct sql_row *row)
{
    if (!sql_has(row, DATA) && !sql_has(row, DATA_ID))
        return;

    struct text data = string_table_from_row(&nvtx->strings, row, DATA_ID, DATA);

    buffer_add(&nvtx->members, TEXT(",\"data\":"));
    if (json_skip_value(data) != text_end(data)) {
        json_add_string(&nvtx->members, data);
        return;
    }
    for (size_t i = 0; i < data.size; i++)
        if ((unsigned char)data.data[i] >= ' ') /* In sound JSON, a control is only white space. */
            buffer_add_char(&nvtx->members, data.data[i]);
}

static struct text name_of(struct nvtx *nvtx, const struct sql_row *row)
{
    return string_table_from_row(&nvtx->strings, row, LABEL_ID, LABEL);
}

static void set_members(struct nvtx *nvtx, const struct sql_row *row, struct text name)
{
    nvtx->members.size = 0;
    range_labels_add(&nvtx->labels, name, &nvtx->members);
    if (settings.no_payloads)
        return;
    add_payload(&nvtx->members, row);
    add_data(nvtx, row);
    if (sql_has(row, END_THREAD)) {
        buffer_add(&nvtx->members, TEXT(",\"end_tid\":"));
        buffer_add_int(&nvtx->members, sql_int(row, END_THREAD) & ID_MASK);
    }
}

static void add_event(struct nvtx *nvtx, struct event event)
{
    memcpy(event_writer_add(nvtx->events, event, nvtx->members.size), nvtx->members.data,
           nvtx->members.size);
}

static void add_range(struct nvtx *nvtx, const struct interval *range)
{
    nvtx->ranges++;
    nvtx->backwards += range->end < range->start;
    add_event(nvtx, (struct event){range->lane, KIND_RANGE, .start = range->start,
                                   .dur = number_max(range->end - range->start, 0)});
}

static void add_nccl_range(struct nvtx *nvtx, const struct sql_row *row, struct lane lane,
                           const struct interval *times)
{
    struct nccl_range range = {.thread = lane.thread, lane.domain, times->start, times->end};

    /* The next look-up of a string may end the life of this one. */
    nvtx->scratch.size = 0;
    buffer_add(&nvtx->scratch, text_after(name_of(nvtx, row), strlen("nccl")));
    range.function = buffer_text(&nvtx->scratch);
    range.json = string_table_from_row(&nvtx->strings, row, DATA_ID, DATA);
    range.blob = sql_text(row, BLOB);
    nccl_add_range(&nvtx->nccl, &range);
}

static void visit_range(struct nvtx *nvtx, const struct sql_row *row, struct lane lane,
                        bool is_pushed)
{
    struct interval range = {.start = capture_time(nvtx->capture, row, START),
                             .lane = lanes_number(&nvtx->lanes, lane),
                             .has_end = sql_has(row, END),
                             .is_pushed = is_pushed};

    range.end = range.has_end ? capture_time(nvtx->capture, row, END) : range.start;

    struct text name = name_of(nvtx, row);
    bool is_nccl = text_starts(name, TEXT("nccl"));

    set_members(nvtx, row, name);
    if (is_nccl && nvtx->reads_nccl && range.end >= range.start)
        add_nccl_range(nvtx, row, lane, &range);
    if (!unclosed_hold(&nvtx->unclosed, &range, buffer_text(&nvtx->members)))
        add_range(nvtx, &range);
}

static void visit_mark(struct nvtx *nvtx, const struct sql_row *row, struct lane lane)
{
    int64_t time = capture_time(nvtx->capture, row, START);
    uint32_t number = lanes_number(&nvtx->lanes, lane);

    set_members(nvtx, row, name_of(nvtx, row));
    unclosed_note_activity(&nvtx->unclosed, number, time);
    add_event(nvtx, (struct event){number, KIND_MARK, .start = time});
}

static void visit_event(void *context, const struct sql_row *row)
{
    struct nvtx *nvtx = context;
    struct lane lane = {sql_int_or(row, THREAD, 0), sql_int_or(row, DOMAIN_ID, 0),
                        sql_int_or(row, CATEGORY, 0)};
    int64_t type = sql_int(row, TYPE);

    if (type == PUSH_POP || type == IMPORTED_PUSH_POP || type == START_END ||
        type == IMPORTED_START_END) {
        visit_range(nvtx, row, lane, type == PUSH_POP || type == IMPORTED_PUSH_POP);
    } else if (type == MARK || type == IMPORTED_MARK) {
        visit_mark(nvtx, row, lane);
    } else if (type == NAME_OF_DOMAIN || type == NAME_OF_CATEGORY || type == NAME_OF_THREAD) {
        lanes_set_name(&nvtx->lanes, (enum lane_part)type, lane, name_of(nvtx, row),
                       sql_int(row, START));
    }
}

static void add_held_ranges(struct nvtx *nvtx)
{
    unclosed_rewind(&nvtx->unclosed);
    for (const struct spool_item *item; (item = spool_next(&nvtx->unclosed.held));) {
        struct interval range = *(const struct interval *)(const void *)item->bytes;

        nvtx->members.size = 0;
        buffer_add_bytes(&nvtx->members, item->bytes + sizeof range, item->size - sizeof range);
        if (unclosed_mend(&nvtx->unclosed, &range)) {
            nvtx->unclosed_count++;
            buffer_add(&nvtx->members, TEXT(",\"unclosed\":true"));
        }
        add_range(nvtx, &range);
    }
}

static void visit_string(void *context, const struct sql_row *row)
{
    struct nvtx *nvtx = context;

    nvtx->reads_nccl = nvtx->reads_nccl || collective_kernel_is_of_library(sql_text(row, 0));
}

static void scan_events(struct nvtx *nvtx)
{
    const char *blob = nvtx->nccl.schemas.count ? "binaryData" : NULL;
    const char *const columns[] = {
        "start",       "end",        "eventType",   "globalTid",  "domainId",    "category",
        "text",        "textId",     "jsonText",    "jsonTextId", blob,          "endGlobalTid",
        "uint64Value", "int64Value", "uint32Value", "int32Value", "doubleValue", "floatValue"};

    nvtx->reads_nccl = !settings.no_payloads;
    if (settings.no_payloads)
        DATABASE_SCAN(nvtx->database, "StringIds", visit_string, nvtx, "value");
    database_scan(nvtx->database, NVTX_TABLE, columns,
                  !settings.no_payloads ? COUNT_OF(columns)
                  : nvtx->reads_nccl    ? END_THREAD
                                        : DATA,
                  visit_event, nvtx);
}

void nvtx_read(struct nvtx *nvtx)
{
    string_table_init(&nvtx->strings, nvtx->database, "StringIds", "value");
    nvtx->labels = (struct range_labels){settings.raw_names, settings.shapes};
    unclosed_init(&nvtx->unclosed, nvtx->capture, (size_t)settings.memory / 64);
    nccl_init(&nvtx->nccl, nvtx->database, (size_t)settings.memory / 32);
    scan_events(nvtx);
    add_held_ranges(nvtx);
    lanes_finish(&nvtx->lanes);
}

void nvtx_write_notes(const struct nvtx *nvtx, struct writer *writer)
{
    if (nvtx->ranges == 0)
        writer_info(writer, "no_ranges",
                    "the profile has no NVTX ranges; annotate the program, and record with "
                    "--trace=cuda,nvtx");
    warn_of_count(writer, "unclosed_ranges", nvtx->unclosed_count,
                  "%lld range%s never closed; each counts until the capture stopped, or until "
                  "the last NVTX event");
    warn_of_count(writer, "backward_ranges", nvtx->backwards,
                  "%lld range%s with an end before the start; each counts as taking no time");
}

void nvtx_free(struct nvtx *nvtx)
{
    string_table_free(&nvtx->strings);
    range_labels_free(&nvtx->labels);
    lanes_free(&nvtx->lanes);
    unclosed_free(&nvtx->unclosed);
    nccl_free(&nvtx->nccl);
    buffer_free(&nvtx->members);
    buffer_free(&nvtx->scratch);
}
