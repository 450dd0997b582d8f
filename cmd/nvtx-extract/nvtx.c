#include "nvtx.h"

#include "ranges/label.h"

#define TABLE "NVTX_EVENTS"

/* The numbers are the same in every version, and old exports lack the table that names them. */
enum event_type {
    CATEGORY_NAME = 33,
    MARK = 34,
    THREAD_NAME = 39,
    PUSH_POP = 59,
    START_END = 60,
    IMPORTED_MARK = 65,
    IMPORTED_PUSH_POP = 70,
    IMPORTED_START_END = 71,
    DOMAIN_NAME = 75,
};

enum {
    START,
    END,
    TYPE,
    THREAD,
    END_THREAD,
    DOMAIN_ID,
    CATEGORY,
    LABEL,
    LABEL_ID,
    DATA,
    DATA_ID,
    UINT64,
    INT64,
    UINT32,
    INT32,
    DOUBLE,
    FLOAT
};

static const char *const columns[] = {
    "start",      "end",         "eventType",  "globalTid",   "endGlobalTid", "domainId",
    "category",   "text",        "textId",     "jsonText",    "jsonTextId",   "uint64Value",
    "int64Value", "uint32Value", "int32Value", "doubleValue", "floatValue",
};

/* What the sorter holds. The times are in the key. */
struct event {
    uint32_t lane;
    char members[]; /* as JSON: the name, and whatever else this event alone has */
};

void nvtx_init(struct nvtx *nvtx, struct database *database, const struct capture *capture,
               const struct settings *settings)
{
    *nvtx = (struct nvtx){.settings = settings,
                          .capture = capture,
                          .database = database,
                          .events = sorter_new((size_t)settings->memory / 8 * 3)};
    strings_init(&nvtx->strings, database);
    doubts_init(&nvtx->doubts, capture, (size_t)settings->memory / 64);
}

int64_t nvtx_estimate_rows(struct nvtx *nvtx)
{
    return database_estimate_rows(nvtx->database, TABLE);
}

static void add_name(struct nvtx *nvtx, const struct row *row)
{
    struct text raw = strings_from_row(&nvtx->strings, row, LABEL_ID, LABEL);
    struct label label = label_clean(raw, &nvtx->scratch);

    buffer_add(&nvtx->members, TEXT(",\"name\":"));
    json_add_string(&nvtx->members, nvtx->settings->raw_names ? raw : label.name);
    if (nvtx->settings->shapes && label.shape.size) {
        buffer_add(&nvtx->members, TEXT(",\"shape\":"));
        json_add_string(&nvtx->members, label.shape);
    }
}

/* The one column that is set tells the payload's type. */
static void add_payload(struct buffer *out, const struct row *row)
{
    size_t column = UINT64;

    while (column <= FLOAT && !row_has(row, column))
        column++;
    if (column > FLOAT)
        return;
    buffer_add(out, TEXT(",\"payload\":"));
    if (column >= DOUBLE)
        json_add_real(out, sqlite3_value_double(row->values[column]));
    else if (column == UINT64 && row_int(row, column) < 0) /* SQLite has no unsigned type. */
        buffer_printf(out, "\"%llu\"", (unsigned long long)row_int(row, column));
    else
        json_add_int(out, row_int(row, column));
}

/* An extended payload, which nsys has turned into JSON. Anything else is kept as a string. */
static void add_data(struct nvtx *nvtx, const struct row *row)
{
    if (!row_has(row, DATA) && !row_has(row, DATA_ID))
        return;

    struct text data = strings_from_row(&nvtx->strings, row, DATA_ID, DATA);

    buffer_add(&nvtx->members, TEXT(",\"data\":"));
    if (json_skip_value(data) != text_end(data)) {
        json_add_string(&nvtx->members, data);
        return;
    }
    for (size_t i = 0; i < data.size; i++)
        if ((unsigned char)data.data[i] >= ' ') /* In sound JSON, a control is only white space. */
            buffer_add_char(&nvtx->members, data.data[i]);
}

static void gather_members(struct nvtx *nvtx, const struct row *row)
{
    nvtx->members.size = 0;
    add_name(nvtx, row);
    add_payload(&nvtx->members, row);
    add_data(nvtx, row);
    if (row_has(row, END_THREAD)) {
        buffer_add(&nvtx->members, TEXT(",\"end_tid\":"));
        buffer_add_int(&nvtx->members, row_int(row, END_THREAD) & ID_MASK);
    }
}

static void add_event(struct nvtx *nvtx, struct sort_key key, uint32_t lane)
{
    struct event *event = sorter_add(nvtx->events, key, sizeof *event + nvtx->members.size);

    event->lane = lane;
    memcpy(event->members, nvtx->members.data, nvtx->members.size);
}

static void add_range(struct nvtx *nvtx, const struct interval *range)
{
    nvtx->ranges++;
    nvtx->backwards += range->end < range->start;
    add_event(nvtx, order_of_range(range->start, number_max(range->end - range->start, 0)),
              range->lane);
}

static void visit_range(struct nvtx *nvtx, const struct row *row, struct lane lane, bool is_pushed)
{
    struct interval range = {.start = capture_time(nvtx->capture, row, START),
                             .lane = lanes_number(&nvtx->lanes, lane),
                             .has_end = row_has(row, END),
                             .is_pushed = is_pushed};

    range.end = range.has_end ? capture_time(nvtx->capture, row, END) : range.start;
    gather_members(nvtx, row);
    if (!doubts_hold(&nvtx->doubts, &range, buffer_text(&nvtx->members)))
        add_range(nvtx, &range);
}

static void visit_mark(struct nvtx *nvtx, const struct row *row, struct lane lane)
{
    int64_t time = capture_time(nvtx->capture, row, START);
    uint32_t number = lanes_number(&nvtx->lanes, lane);

    gather_members(nvtx, row);
    doubts_note_activity(&nvtx->doubts, number, time);
    add_event(nvtx, (struct sort_key){time, 0}, number);
}

static void visit_name(struct nvtx *nvtx, const struct row *row, enum lane_part part,
                       struct lane lane)
{
    lanes_set_name(&nvtx->lanes, part, lane, strings_from_row(&nvtx->strings, row, LABEL_ID, LABEL),
                   row_int(row, START));
}

static void visit_event(void *context, const struct row *row)
{
    struct nvtx *nvtx = context;
    struct lane lane = {row_int_or(row, THREAD, 0), row_int_or(row, DOMAIN_ID, 0),
                        row_int_or(row, CATEGORY, 0)};
    int64_t type = row_int(row, TYPE);

    if (type == PUSH_POP || type == IMPORTED_PUSH_POP || type == START_END ||
        type == IMPORTED_START_END) {
        visit_range(nvtx, row, lane, type == PUSH_POP || type == IMPORTED_PUSH_POP);
    } else if (type == MARK || type == IMPORTED_MARK) {
        visit_mark(nvtx, row, lane);
    } else if (type == DOMAIN_NAME) {
        visit_name(nvtx, row, NAME_OF_DOMAIN, lane);
    } else if (type == CATEGORY_NAME) {
        visit_name(nvtx, row, NAME_OF_CATEGORY, lane);
    } else if (type == THREAD_NAME) {
        visit_name(nvtx, row, NAME_OF_THREAD, lane);
    }
}

static void add_doubtful_ranges(struct nvtx *nvtx)
{
    struct interval range;
    struct text members;

    doubts_rewind(&nvtx->doubts);
    while (doubts_next(&nvtx->doubts, &range, &members)) {
        nvtx->members.size = 0;
        buffer_add(&nvtx->members, members);
        if (doubts_mend(&nvtx->doubts, &range)) {
            nvtx->unclosed++;
            buffer_add(&nvtx->members, TEXT(",\"unclosed\":true"));
        }
        add_range(nvtx, &range);
    }
}

void nvtx_read(void *context)
{
    struct nvtx *nvtx = context;

    database_scan(nvtx->database, SCAN(TABLE, columns, visit_event), nvtx);
    add_doubtful_ranges(nvtx);
    lanes_finish(&nvtx->lanes);
}

void nvtx_write_notes(const struct nvtx *nvtx, struct writer *writer)
{
    if (nvtx->ranges == 0)
        writer_info(writer, "no_ranges",
                    "the profile has no NVTX ranges; annotate the program, and record with "
                    "--trace=cuda,nvtx");
    if (nvtx->unclosed > 0)
        writer_warning(writer, "unclosed_ranges",
                       "%lld range%s never closed; each counts until the capture stopped, or until "
                       "the last NVTX event",
                       (long long)nvtx->unclosed, number_plural(nvtx->unclosed));
    if (nvtx->backwards > 0)
        writer_warning(writer, "backward_ranges",
                       "%lld range%s with an end before the start; each counts as taking no time",
                       (long long)nvtx->backwards, number_plural(nvtx->backwards));
}

void nvtx_write_event(const struct nvtx *nvtx, const struct sorted_item *item,
                      struct writer *writer)
{
    const struct event *event = (const void *)item->bytes;
    bool is_range = item->key.minor < 0;

    writer_start(writer, is_range ? KIND_RANGE : KIND_MARK);
    writer_int(writer, "ts_ns", item->key.major);
    if (is_range)
        writer_int(writer, "dur_ns", duration_in_order(item->key));
    writer_members(writer, nvtx->lanes.members[event->lane]);
    writer_members(writer, text_after(sorted_text(item), sizeof *event));
    writer_finish(writer);
}

void nvtx_free(struct nvtx *nvtx)
{
    strings_free(&nvtx->strings);
    lanes_free(&nvtx->lanes);
    sorter_free(nvtx->events);
    doubts_free(&nvtx->doubts);
    buffer_free(&nvtx->members);
    buffer_free(&nvtx->scratch);
}
