#include "ranks/rates.h"

#include <math.h>

#include "base/alloc.h"
#include "table/row_writer.h"
#include "table/view.h"

enum {
    SIZE_LIMIT = 1000,    /* further sizes share a row without a size */
    ALL_TO_ALL_SIZES = 8, /* with more, they are taken to vary from call to call */
};

struct rate {
    struct call sum; /* its kind, and the time of all calls */
    int64_t ranks, calls, wait_ns;
    int64_t bus_bytes, sized_ns; /* of the calls whose traffic is known */
};

static struct rate *row_for(struct rates *rates, int64_t kind, int64_t ranks)
{
    int64_t key[] = {kind, ranks};
    struct text key_text = {(const char *)key, sizeof key};

    if (rates->keys.count >= SIZE_LIMIT && intern_find(&rates->keys, 0, key_text) == INTERN_NONE)
        key[0] = call_kind(call_operation(&(struct call){.kind = kind}), 0);

    uint32_t id = intern_add(&rates->keys, 0, key_text);

    ALLOC_GROW(rates->rows, rates->capacity, id + 1);
    rates->rows[id].sum.kind = key[0];
    rates->rows[id].ranks = ranks;
    return &rates->rows[id];
}

void rates_add(struct rates *rates, const struct call *call, int64_t ranks, int64_t wait_ns)
{
    struct rate *row = row_for(rates, call->kind, number_max(ranks, 0));
    double factor = operation_bus_factor(call_operation(call), ranks);

    row->calls++;
    number_add(&row->sum.dur_ns, call->dur_ns);
    number_add(&row->wait_ns, wait_ns);
    if (factor > 0 && call_bytes(call) > 0) {
        number_add(&row->bus_bytes, llround(factor * (double)call_bytes(call)));
        row->sized_ns += call->dur_ns;
    }
}

/* All-to-alls between experts have a new size in each call, and would crowd out the other rows. */
static struct rates join_uneven_sizes(const struct rates *rates)
{
    const struct rate *all = rates->rows;
    struct rates joined = {0};
    size_t sizes = 0;

    for (size_t i = 0; i < rates->keys.count; i++)
        sizes += call_operation(&all[i].sum) == OPERATION_ALL_TO_ALL;
    for (size_t i = 0; i < rates->keys.count; i++) {
        bool is_uneven =
            sizes > ALL_TO_ALL_SIZES && call_operation(&all[i].sum) == OPERATION_ALL_TO_ALL;
        struct rate *row =
            row_for(&joined, is_uneven ? call_kind(OPERATION_ALL_TO_ALL, 0) : all[i].sum.kind,
                    all[i].ranks);

        row->calls += all[i].calls;
        number_add(&row->sum.dur_ns, all[i].sum.dur_ns);
        number_add(&row->wait_ns, all[i].wait_ns);
        number_add(&row->bus_bytes, all[i].bus_bytes);
        row->sized_ns += all[i].sized_ns;
    }
    return joined;
}

static const char *title_of(const struct rates *rates, bool are_matched)
{
    return !are_matched         ? "Collectives, with their waits for other ranks"
           : rates->lacks_ranks ? "Collectives, with any wait for missing ranks"
                                : "Collectives, without the waiting";
}

void rates_write(const struct rates *rates, bool are_matched, struct writer *writer)
{
    struct rates shown = join_uneven_sizes(rates);
    const char *time = are_matched ? "transfer_ns" : "ns";
    struct rows rows = {writer,
                        {are_matched ? MATCHED_RATES_TABLE : RATES_TABLE,
                         title_of(rates, are_matched), .sort = {time}, .top = 6}};

    for (size_t i = 0; i < shown.keys.count; i++) {
        const struct rate *row = &shown.rows[i];
        int64_t bytes = call_bytes(&row->sum);

        PUT(&rows, cell_of_string(operation_names[call_operation(&row->sum)]), "collective",
            "Collective", .key = true, .event = "collective");
        PUT(&rows, cell_if(bytes, cell_of_int(bytes)), "bytes", "Size", "bytes", .key = true,
            .event = "bytes");
        PUT(&rows, cell_if(row->ranks, cell_of_int(row->ranks)), "ranks", "Ranks", .key = true);
        PUT(&rows, cell_of_int(row->calls), "calls", "Calls", .merge = "sum");
        PUT(&rows, cell_of_int(row->sum.dur_ns), time, are_matched ? "Transfer" : "Time", "ns",
            "sum", .help = are_matched ? "the duration on the rank that came last" : NULL);
        if (are_matched)
            PUT(&rows, cell_of_int(row->wait_ns), "wait_ns", "Mean wait", "ns", "sum",
                .help = "the rest of the duration, on the mean rank");
        PUT(&rows, cell_if(row->bus_bytes, cell_of_int(row->bus_bytes)), "bus_bytes", "Bus traffic",
            "bytes", "sum", .detail = true);
        PUT(&rows, cell_if(row->bus_bytes, cell_of_int(row->sized_ns)), "sized_ns",
            "Time of known sizes", "ns", "sum", .detail = true);
        PUT(&rows, cell_of_quotient((double)row->bus_bytes, (double)row->sized_ns), "bus_gb_per_s",
            "Bus bandwidth", "GB/s", "ratio", {"bus_bytes", "sized_ns"},
            are_matched ? "as nccl-tests gives it"
                        : "as nccl-tests gives it, but lowered by any wait for other ranks");
        rows_next(&rows);
    }
    rows_finish(&rows);
    rates_free(&shown);
    if (!are_matched || rows.count == 0)
        return;
    writer_start_view(writer, "ranks", "stacked-bars", "Transfer and waits, by collective",
                      MATCHED_RATES_TABLE);
    writer_strings(writer, "label", (const char *[]){"collective", "bytes", "ranks"}, 3);
    writer_strings(writer, "values", (const char *[]){"transfer_ns", "wait_ns"}, 2);
    writer_finish(writer);
}

void rates_free(struct rates *rates)
{
    intern_free(&rates->keys);
    free(rates->rows);
}
