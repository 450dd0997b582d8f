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
    ALLOC_GROW(reads->listed, reads->listed_capacity, (size_t)reads->all.reads);
    reads->listed[reads->all.reads - 1] = (struct listed_read){
        .name = name,
        .pid = keep_value(reads, range, FIELD_PID),
        .tid = keep_value(reads, range, FIELD_TID),
        .ts_ns = record_time(range, FIELD_TS),
        .dur_ns = record_time(range, FIELD_DUR),
        .bytes = bytes,
    };
}

static void check_nesting(struct reads *reads, const struct record *range)
{
    uint32_t thread = threads_find(&reads->threads, range);

    ALLOC_GROW(reads->by_thread, reads->thread_capacity, thread + 1);

    struct cover *earlier = &reads->by_thread[thread];

    reads->nested += earlier->count > 0 && record_time(range, FIELD_TS) < earlier->end &&
                     record_end(range) <= earlier->end;
    cover_add(earlier, record_time(range, FIELD_TS), record_end(range));
}

void reads_add(struct reads *reads, const struct record *range)
{
    uint32_t name = intern_add(&reads->names, 0, record_text(range, FIELD_NAME));
    int64_t bytes;

    if (record_int(range, FIELD_PAYLOAD, &bytes) && bytes >= 0) {
        check_nesting(reads, range);
    } else {
        bytes = -1;
        reads->odd_payloads += record_has(range, FIELD_PAYLOAD);
    }
    ALLOC_GROW(reads->by_name, reads->name_capacity, name + 1);
    flow_add(&reads->by_name[name], range, bytes);
    flow_add(&reads->all, range, bytes);
    if (reads->all.reads <= reads->list_limit)
        list_read(reads, range, name, bytes);
}

void reads_free(struct reads *reads)
{
    intern_free(&reads->names);
    arena_free(&reads->listed_text);
    threads_free(&reads->threads);
    free(reads->by_name);
    free(reads->listed);
    free(reads->by_thread);
}
