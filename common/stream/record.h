/* One line of a stream, with the fields that filters know picked out. See profpipe-stream(5). */
#ifndef STREAM_RECORD_H
#define STREAM_RECORD_H

#include "io/sorter.h"
#include "json/json.h"

enum { STREAM_FORMAT = 1 };

/* No event starts or ends further from the origin, so the difference of two times always fits. */
#define TIME_LIMIT INT64_C(4000000000000000000)

/* GPU work first, then the other events, then the rest. */
#define EACH_KIND(X)                                                                               \
    X(KERNEL, "kernel")                                                                            \
    X(MEMCPY, "memcpy")                                                                            \
    X(MEMSET, "memset")                                                                            \
    X(GRAPH, "graph")                                                                              \
    X(RANGE, "range")                                                                              \
    X(CALL, "call")                                                                                \
    X(FRAME, "frame")                                                                              \
    X(MARK, "mark")                                                                                \
    X(COUNTER, "counter")                                                                          \
    X(FLOW, "flow")                                                                                \
    X(BEGIN, "begin")                                                                              \
    X(END, "end")                                                                                  \
    X(PROFILE, "profile")                                                                          \
    X(DEVICE, "device")                                                                            \
    X(PROCESS, "process")                                                                          \
    X(THREAD, "thread")                                                                            \
    X(DOMAIN, "domain")                                                                            \
    X(NOTE, "note")                                                                                \
    X(FINDING, "finding")                                                                          \
    X(TABLE, "table")                                                                              \
    X(ROW, "row")                                                                                  \
    X(VIEW, "view")                                                                                \
    X(RANK, "rank")                                                                                \
    X(COLLECTIVES, "collectives")                                                                  \
    X(MODEL, "_model")

/* No name may be longer than 12 bytes. Other fields are reached through record_json(). */
#define EACH_FIELD(X)                                                                              \
    X(KIND, "kind")                                                                                \
    X(TS, "ts_ns")                                                                                 \
    X(DUR, "dur_ns")                                                                               \
    X(LAUNCH, "launch_ns")                                                                         \
    X(CALL_NS, "call_ns")                                                                          \
    X(PID, "pid")                                                                                  \
    X(TID, "tid")                                                                                  \
    X(TRACK, "track")                                                                              \
    X(DEVICE, "device")                                                                            \
    X(STREAM, "stream")                                                                            \
    X(DOMAIN, "domain")                                                                            \
    X(NAME, "name")                                                                                \
    X(CALL, "call")                                                                                \
    X(ROLE, "role")                                                                                \
    X(EVENT_NS, "event_ns")                                                                        \
    X(EVENT_STREAM, "event_stream")                                                                \
    X(PAYLOAD, "payload")                                                                          \
    X(BYTES, "bytes")                                                                              \
    X(GRAPH, "graph")                                                                              \
    X(RANGE, "range")                                                                              \
    X(PATH, "path")                                                                                \
    X(OP, "op")                                                                                    \
    X(SCOPE, "scope")                                                                              \
    X(SHAPE, "shape")                                                                              \
    X(TYPES, "types")                                                                              \
    X(STRIDES, "strides")                                                                          \
    X(VALUES, "values")                                                                            \
    X(SHAPE_OF, "shape_of")                                                                        \
    X(OP_CALL, "op_call")                                                                          \
    X(COST_ROW, "cost_row")                                                                        \
    X(STACK, "stack")                                                                              \
    X(MODULES, "modules")                                                                          \
    X(CAPTURED, "captured")                                                                        \
    X(STEP, "step")                                                                                \
    X(STEP_NUM, "step_num")                                                                        \
    X(PHASE, "phase")                                                                              \
    X(CLASS, "class")                                                                              \
    X(OWN_CLASS, "own_class")                                                                      \
    X(LAYER, "layer")                                                                              \
    X(CRITICAL, "critical")                                                                        \
    X(GRID, "grid")                                                                                \
    X(BLOCK, "block")                                                                              \
    X(COLLECTIVE, "collective")                                                                    \
    X(UNCLOSED, "unclosed")                                                                        \
    X(LACKS, "lacks")                                                                              \
    X(ID, "id")                                                                                    \
    X(TABLE, "table")

#define AS_KIND(symbol, name) KIND_##symbol,
#define AS_FIELD(symbol, name) FIELD_##symbol,
enum kind { EACH_KIND(AS_KIND) KIND_UNKNOWN };
enum field { EACH_FIELD(AS_FIELD) FIELD_UNKNOWN };

extern const struct text kind_names[KIND_UNKNOWN], field_names[FIELD_UNKNOWN];

enum kind kind_named(struct text name);
enum field field_named(struct text name);

#define FIELD_BIT(field) (UINT64_C(1) << (field))

struct value {
    struct text text; /* a string's content, with escapes undone; anything else as written */
    enum json_type type;
    bool is_integer; /* a number with no fraction or exponent, of at most 18 digits */
    int64_t integer;
};

/* Everything in it is borrowed, and lasts until its parser's next line. */
struct record {
    enum kind kind;
    struct text line; /* without its line end */
    bool in_place;    /* the line lies in a reader's window, with a newline after it */
    bool is_abbreviated;
    uint32_t own_members;      /* those that follow the times of an abbreviated line */
    uint64_t present;          /* a FIELD_BIT for each field that is there and not null */
    uint64_t written;          /* the same, with the null ones */
    struct value *values;      /* by field; they are its model's, or else its own */
    struct event_model *model; /* may be NULL, unless the line is abbreviated */
    struct json_parser *tree;  /* where record_json() builds its result... */
    struct buffer *expansion;  /* ...and record_whole_line() its own */
    struct value own_values[FIELD_UNKNOWN + 1];
};

static inline bool kind_is_gpu_work(enum kind kind)
{
    return kind <= KIND_GRAPH;
}

/* A fill counts as a copy, and a whole graph as a kernel. */
static inline bool kind_is_copy(enum kind kind)
{
    return kind == KIND_MEMCPY || kind == KIND_MEMSET;
}

static inline bool kind_is_kernel(enum kind kind)
{
    return kind == KIND_KERNEL || kind == KIND_GRAPH;
}

/* An interval on a host thread. */
static inline bool kind_is_span(enum kind kind)
{
    return kind >= KIND_RANGE && kind <= KIND_FRAME;
}

static inline bool kind_is_event(enum kind kind)
{
    return kind <= KIND_FLOW;
}

static inline bool record_has(const struct record *record, enum field field)
{
    return record->present & FIELD_BIT(field);
}

/* "" if the field is absent. */
static inline struct text record_text(const struct record *record, enum field field)
{
    return record_has(record, field) ? record->values[field].text : TEXT("");
}

/* One of an event's fields that end in _ns, which the parser has checked; 0 if absent. */
static inline int64_t record_time(const struct record *event, enum field field)
{
    return record_has(event, field) ? event->values[field].integer : 0;
}

static inline int64_t record_end(const struct record *event)
{
    return record_time(event, FIELD_TS) + record_time(event, FIELD_DUR);
}

static inline struct text record_domain(const struct record *event)
{
    return record_has(event, FIELD_DOMAIN) ? event->values[FIELD_DOMAIN].text : TEXT("default");
}

/* The id of the table that a `table` or a `row` is part of; "" for any other record. */
static inline struct text record_table(const struct record *record)
{
    if (record->kind == KIND_ROW)
        return record_text(record, FIELD_TABLE);
    return record->kind == KIND_TABLE ? record_text(record, FIELD_ID) : TEXT("");
}

static inline bool record_is_table(const struct record *record, const char *id)
{
    return record->kind == KIND_TABLE && text_is(record_table(record), id);
}

static inline bool record_is_row(const struct record *record, const char *table)
{
    return record->kind == KIND_ROW && text_is(record_table(record), table);
}

/* Whether a row's member of this name is a cell. The others say what and whose the row is. */
static inline bool row_member_is_cell(struct text name)
{
    return !text_is(name, "kind") && !text_is(name, "table");
}

/* False unless the field is a whole number, or a string that holds one. */
bool record_int(const struct record *record, enum field field, int64_t *result);

/* Its line, written out if it is abbreviated. */
struct text record_whole_line(const struct record *record);

/* The whole record as a tree. Several times slower than the fields above. */
const struct json *record_json(const struct record *record);

static inline bool record_is_note(const struct record *record, const char *code)
{
    return record->kind == KIND_NOTE &&
           json_string_is(json_member(record_json(record), "code"), code);
}

/* GPU work whose launch the recording lacks. A migration of unified memory never had one. */
static inline bool record_lost_launch(const struct record *work)
{
    return !record_has(work, FIELD_LAUNCH) &&
           (work->kind != KIND_MEMCPY ||
            !json_is(json_member(record_json(work), "migration"), JSON_TRUE));
}

/* GPU work whose `launch_ns` is when it was launched, and not just the start of its range. */
static inline bool record_has_launch_time(const struct record *work)
{
    return record_has(work, FIELD_LAUNCH) &&
           (record_has(work, FIELD_CALL_NS) ||
            !text_find(record_whole_line(work), TEXT("\"launch_by_range\"")) ||
            !json_is(json_member(record_json(work), "launch_by_range"), JSON_TRUE));
}

/* Its line without the closing brace, and without the fields in `omitted`. It may lie in `scratch`.
 */
struct text record_reopen(const struct record *record, uint64_t omitted, struct buffer *scratch);

/*
 * Stream order: by host time; at equal times spans come first, longer before shorter. A decoder
 * may order the remaining ties by giving `minor` any value from 0 up.
 */
static inline struct sort_key order_of_range(int64_t ts_ns, int64_t dur_ns)
{
    return (struct sort_key){ts_ns, -dur_ns - 1};
}

static inline int64_t duration_in_order(struct sort_key range)
{
    return -range.minor - 1;
}

/* GPU work that one call launched stays in the order in which it ran. */
static inline struct sort_key order_of_work(int64_t host_ns, int64_t ts_ns)
{
    return (struct sort_key){host_ns, number_max(ts_ns - host_ns, 0)};
}

/* False for a record that has no time, and so may stand anywhere. */
static inline bool record_order(const struct record *record, struct sort_key *key)
{
    bool launched = kind_is_gpu_work(record->kind) && record_has(record, FIELD_LAUNCH);
    enum field clock = launched ? FIELD_LAUNCH : FIELD_TS;

    if (!kind_is_event(record->kind) || !record_has(record, clock))
        return false;
    *key = kind_is_span(record->kind)
               ? order_of_range(record_time(record, FIELD_TS), record_time(record, FIELD_DUR))
               : (struct sort_key){record_time(record, clock), 0};
    return true;
}

#endif
