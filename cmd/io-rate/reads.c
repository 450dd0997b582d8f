#include "reads.h"

#include "base/alloc.h"

static void flow_add(struct flow *flow, const struct record *range, int64_t bytes)
{
    flow->reads++;
    if (bytes < 0)
        return;
    number_add(&flow->bytes, bytes);
    number_add(&flow->sum_ns, record_time(range, FIELD_DUR));
    cover_add(&flow->cover, record_time(range, FIELD_TS), record_end(range));
}

static struct value keep_value(struct reads *reads, const struct record *range, enum field field)
{
    struct value value = record_has(range, field) ? range->values[field] : (struct value){0};

    value.text = arena_copy(&reads->listed_text, value.text);
    return value;
}

static void list_read(struct reads *reads, const struct record *range, uint32_t name, int64_t bytes)
{
    ALLOC_GROW(reads->listed, reads->listed_capacity, (size_t)reads_count(reads));
    reads->listed[reads_count(reads) - 1] = (struct listed_read){
        .name = name,
        .pid = keep_value(reads, range, FIELD_PID),
        .tid = keep_value(reads, range, FIELD_TID),
        .ts_ns = record_time(range, FIELD_TS),
        .dur_ns = record_time(range, FIELD_DUR),
        .bytes = bytes,
    };
}

/* -1 without a byte count. */
static int64_t bytes_of(const struct record *range)
{
    int64_t bytes;

    return record_int(range, FIELD_PAYLOAD, &bytes) && bytes >= 0 ? bytes : -1;
}

void reads_add(struct reads *reads, const struct record *range)
{
    uint32_t name = intern_add(&reads->names, 0, record_text(range, FIELD_NAME));
    int64_t bytes = bytes_of(range);
    struct contribution own = {bytes};

    if (bytes >= 0)
        own = repeats_add_read(&reads->repeats, range, name, bytes);
    else
        reads->odd_payloads += record_has(range, FIELD_PAYLOAD);
    if (own.is_part) {
        reads->parts++;
        number_add(&reads->all.bytes, own.bytes);
    } else {
        flow_add(&reads->all, range, own.bytes);
    }
    ALLOC_GROW(reads->by_name, reads->name_capacity, name + 1);
    flow_add(&reads->by_name[name], range, bytes);
    if (reads_count(reads) <= reads->list_limit)
        list_read(reads, range, name, bytes);
}

void reads_add_request(struct reads *reads, const struct record *range)
{
    int64_t bytes = bytes_of(range);

    reads->requests++;
    reads->unsized_requests += bytes < 0;
    repeats_add_request(&reads->repeats, range, number_max(bytes, 0));
}

void reads_free(struct reads *reads)
{
    intern_free(&reads->names);
    arena_free(&reads->listed_text);
    repeats_free(&reads->repeats);
    free(reads->by_name);
    free(reads->listed);
}
