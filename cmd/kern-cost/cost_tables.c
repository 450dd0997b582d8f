#include "cost_tables.h"

#include <math.h>

#include "base/alloc.h"
#include "table/row_writer.h"
#include "table/view.h"
#include "tensors.h"

enum { SHOWN_ROWS = 15, ROOFLINE_POINTS = 12 };

static struct cell cell_if_finite(double value)
{
    return cell_if(isfinite(value), cell_of_real(value));
}

static struct cell spell_tensors(struct buffer *out, const struct row_key *key)
{
    tensors_spell(out, key->shape, key->family);
    return cell_if_any(buffer_text(out));
}

static double peak_share(const struct sums *sums)
{
    return sums->ideal_ns / sums_work_ns(sums);
}

static struct cell bound_of(const struct sums *sums)
{
    return cell_if(!isnan(sums->ideal_ns),
                   cell_of_string(sums->compute_ns > sums->memory_ns ? "compute" : "memory"));
}

/* What the rates and the share are, where the cost is only a limit. */
static const char *limit_of(const struct sums *sums)
{
    if (isnan(sums->flops) && isnan(sums->bytes))
        return "";
    if (sums->may_be_less)
        return sums->may_be_more ? "uncertain" : "upper limit";
    return sums->may_be_more ? "lower limit" : "";
}

static const char *remark_on(const struct cost_row *row)
{
    if (row->key.cover != COVERED)
        return cover_names[row->key.cover];
    return peak_share(&row->sums) > 1 ? "above peak" : limit_of(&row->sums);
}

static void put_sums(struct rows *out, const struct sums *sums, double gain_ns)
{
    double work_ns = sums_work_ns(sums);

    PUT(out, cell_if(sums->calls, cell_of_int(sums->calls)), "calls", "Calls", .merge = "sum");
    PUT(out, cell_of_int(sums->kernel_ns), "kernel_ns", "GPU", "ns", "sum", .spread = true,
        .help = "summed run time of the kernels");
    PUT(out, cell_if_finite(gain_ns), "gain_ns", "Gain", "ns", "sum", .spread = true,
        .help = "kernel time above the roof");
    PUT(out, cell_if_finite(peak_share(sums)), "peak_share", "Of peak", "share", .spread = true,
        .help = "the time at the roof over the time taken");
    PUT(out, bound_of(sums), "bound", "Bound", .help = "which of the two peaks sets the roof");
    PUT(out, cell_if_finite(sums->flops / work_ns / 1e3), "tflop_per_s", "TFLOP/s");
    PUT(out, cell_if_finite(sums->bytes / work_ns), "gb_per_s", "GB/s");
    PUT(out, cell_of_int(sums->kernels), "kernels", "Kernels", .merge = "sum", .detail = true);
    PUT(out, cell_of_int(sums->own_ns), "own_ns", "Own", "ns", "sum", .detail = true,
        .help = "run time, less the wait for an earlier kernel of the same stream");
    PUT(out, cell_of_int(sums->copy_ns), "copy_ns", "Copy", "ns", "sum", .detail = true,
        .help = "copies and fills of the same calls, which rates count too");
    PUT(out, cell_if_finite(sums->flops), "flops", "Operations", .merge = "sum", .detail = true);
    PUT(out, cell_if_finite(sums->bytes), "moved_bytes", "Moved", "bytes", "sum", .detail = true,
        .help = "the least that is read and written");
    PUT(out, cell_if_finite(round(sums->ideal_ns)), "ideal_ns", "At the roof", "ns", "sum",
        .detail = true);
    PUT(out, cell_if_finite(round(sums->compute_ns)), "compute_ns", "Arithmetic", "ns", "sum",
        .detail = true, .help = "the time of the arithmetic alone, at the peak");
}

static void put_row(struct rows *out, const struct cost_row *row, const struct models *models,
                    int64_t number)
{
    const struct row_key *key = &row->key;

    PUT(out, cell_of_text(key->op), "op", "Operator", .key = true, .event = "op");
    PUT(out, spell_tensors(&out->text, key), "tensors", "Tensors", .key = true);
    PUT(out, cell_if_any(key->shape), "shape", "Shape", .key = true, .event = "shape",
        .detail = true);
    PUT(out, cell_if_any(key->types), "types", "Types", .key = true, .event = "types",
        .detail = true);
    PUT(out, cell_if_any(key->family), "family", "Family", .key = true, .detail = true);
    PUT(out, cell_of_string(cover_names[key->cover]), "uncovered", "Uncovered", .key = true,
        .detail = true, .help = "why these kernels have no cost");
    PUT(out,
        cell_if_any(key->model < models->names.count ? intern_text(&models->names, key->model)
                                                     : TEXT("")),
        "model", "Device", .key = true, .detail = models->used_count < 2);
    put_sums(out, &row->sums, sums_gain_ns(&row->sums));
    PUT(out, cell_of_string(remark_on(row)), "remark", "Remark",
        .help = "why the row has no gain, or that its rates and share are only a limit");
    PUT(out, cell_of_int(number), "row", "Row", .detail = true,
        .help = "the cost_row of its kernels");
}

static int compare_times(const void *first, const void *second)
{
    const struct cost_row *a = *(const struct cost_row *const *)first,
                          *b = *(const struct cost_row *const *)second;

    return a->sums.kernel_ns != b->sums.kernel_ns ? COMPARE(b->sums.kernel_ns, a->sums.kernel_ns)
                                                  : COMPARE(a, b);
}

static int compare_gains(const void *first, const void *second)
{
    double a = fmax(sums_gain_ns(&(*(const struct cost_row *const *)first)->sums), -1),
           b = fmax(sums_gain_ns(&(*(const struct cost_row *const *)second)->sums), -1);

    return a != b ? COMPARE(b, a) : compare_times(first, second);
}

static void write_costs(const struct cost_rows *rows, const struct cost_row **order,
                        const struct models *models, bool is_brief, struct writer *writer)
{
    struct rows out = {writer,
                       {COSTS_TABLE, "Operators against the device's peak",
                        .sort = {"gain_ns", "kernel_ns"}, .top = SHOWN_ROWS, .detail = is_brief}};

    qsort(order, rows->count, sizeof *order, compare_gains);
    for (size_t i = 0; i < rows->count; i++) {
        put_row(&out, order[i], models, order[i] - rows->items);
        rows_next(&out);
    }
    if (rows->count == 0) /* An empty table still has its columns. */
        put_row(&out, &(struct cost_row){.key = {TEXT(""), TEXT("")}}, models, 0);
    rows_finish(&out);
}

/* Kernels without a cost are grouped by the reason, so that no family's rate includes them. */
static void write_families(const struct cost_rows *rows, struct writer *writer)
{
    struct rows out = {writer,
                       {FAMILIES_TABLE, "Families against the device's peak",
                        .sort = {"gain_ns", "kernel_ns"}, .detail = true}};
    struct intern names = {0};
    struct {
        struct sums sums;
        double gain_ns;
    } *families = NULL;
    size_t capacity = 0;

    for (size_t i = 0; i < rows->count; i++) {
        const struct cost_row *row = &rows->items[i];
        enum cover cover = row->key.cover;
        uint32_t id = intern_add(&names, cover,
                                 cover == COVERED ? row->key.family : text_of(cover_names[cover]));

        ALLOC_GROW(families, capacity, id + 1);
        sums_add(&families[id].sums, &row->sums);
        families[id].gain_ns +=
            isnan(row->sums.ideal_ns) ? (double)NAN : fmax(sums_gain_ns(&row->sums), 0);
    }
    for (uint32_t id = 0; families && id < names.count; id++) {
        enum cover cover = intern_scope(&names, id);
        struct text name = intern_text(&names, id);

        PUT(&out,
            cover == COVERED || cover == COLLECTIVE ? cell_of_text(name)
                                                    : rows_printf(&out, "(%s)", name.data),
            "family", "Family", .key = true);
        put_sums(&out, &families[id].sums, families[id].gain_ns);
        PUT(&out, cell_of_string(limit_of(&families[id].sums)), "remark", "Remark",
            .help = "that the rates and the share are only a limit");
        rows_next(&out);
    }
    rows_finish(&out);
    intern_free(&names);
    free(families);
}

static void put_point(struct rows *out, const struct cost_row *row, struct text model)
{
    const struct sums *sums = &row->sums;

    PUT(out, cell_of_text(model), "model", "Device", .key = true);
    buffer_printf(&out->text, "%zu. %.*s ", out->count + 1, TEXT_ARGS(row->key.op));
    PUT(out, spell_tensors(&out->text, &row->key), "name", "Operator", .key = true);
    PUT(out, cell_of_text(row->key.op), "op", "Name", .event = "op", .detail = true);
    PUT(out, cell_if_any(row->key.shape), "shape", "Shape", .event = "shape", .detail = true);
    PUT(out, cell_if_any(row->key.types), "types", "Types", .event = "types", .detail = true);
    PUT(out, cell_of_int(sums->kernel_ns), "kernel_ns", "GPU", "ns");
    PUT(out, cell_of_real(sums->flops / sums->bytes), "intensity", "Intensity", "FLOP/byte");
    PUT(out, cell_if_finite(sums->flops / sums_work_ns(sums) / 1e3), "achieved", "Achieved",
        "TFLOP/s");
    PUT(out, cell_if_finite(peak_share(sums)), "peak_share", "Of peak", "share");
    PUT(out, cell_if(sums_gain_ns(sums) > 0, cell_of_int(llround(sums_gain_ns(sums)))), "gain_ns",
        "Gain", "ns");
    PUT(out, bound_of(sums), "bound", "Bound");
    PUT(out, cell_if_finite(sums->bytes / sums->memory_ns / 1e3), "bandwidth", "Bandwidth roof",
        "TB/s");
    PUT(out, cell_if_finite(sums->flops / sums->compute_ns / 1e3), "compute_roof", "Compute roof",
        "TFLOP/s");
}

static void write_roofline(const struct cost_rows *rows, const struct cost_row **order,
                           const struct models *models, struct writer *writer)
{
    struct rows out = {writer, {ROOFLINE_TABLE, "Roofline", .detail = true}};

    qsort(order, rows->count, sizeof *order, compare_times);
    for (size_t i = 0; i < rows->count && out.count < ROOFLINE_POINTS; i++) {
        if (order[i]->sums.flops > 0 && order[i]->sums.bytes > 0) {
            put_point(&out, order[i], intern_text(&models->names, order[i]->key.model));
            rows_next(&out);
        }
    }

    bool has_points = out.count > 0;

    rows_finish(&out);
    if (!has_points)
        return;
    writer_start_view(writer, "efficiency", "roofline", NULL, ROOFLINE_TABLE);
    writer_members(writer, TEXT(",\"chart\":\"model\",\"label\":\"name\",\"x\":\"intensity\","
                                "\"y\":\"achieved\",\"slope\":\"bandwidth\","
                                "\"ceiling\":\"compute_roof\",\"ratio\":\"peak_share\","
                                "\"gain\":\"gain_ns\""));
    writer_finish(writer);
}

static void write_ranking_view(const struct cost_rows *rows, struct writer *writer)
{
    bool has_gain = false;

    for (size_t i = 0; i < rows->count; i++)
        has_gain |= sums_gain_ns(&rows->items[i].sums) > 0;
    if (!has_gain)
        return;
    writer_start_view(writer, "efficiency", "bars", "What each operator would gain at its roof",
                      COSTS_TABLE);
    writer_members(writer, TEXT(",\"top\":12,\"label\":[\"op\",\"tensors\"],\"value\":\"gain_ns\","
                                "\"also\":[\"kernel_ns\",\"peak_share\",\"bound\"]"));
    writer_finish(writer);
}

void cost_tables_write(const struct cost_rows *rows, const struct models *models, bool is_brief,
                       struct writer *writer)
{
    const struct cost_row **order = alloc_zeroed(rows->count + 1, sizeof *order);

    for (size_t i = 0; i < rows->count; i++)
        order[i] = &rows->items[i];
    write_costs(rows, order, models, is_brief, writer);
    if (!is_brief) {
        write_families(rows, writer);
        write_roofline(rows, order, models, writer);
    }
    write_ranking_view(rows, writer);
    free(order);
}
