#include "earlier_tables.h"

#include "base/alloc.h"
#include "stream/selection.h"

struct step_sum {
    int64_t operations, kernels, kernel_ns;
    uint32_t of_all_processes;
};

static const char *const mark_columns[] = {"pid",   "step",   "name",     "phase",
                                           "ts_ns", "dur_ns", "requests", "tokens"};

bool earlier_take(struct earlier *earlier, const struct record *record)
{
    struct text id = record_table(record);

    if (record->kind != KIND_TABLE && record->kind != KIND_ROW)
        return record->kind == KIND_VIEW;
    if (table_describes_selection(id) || text_is(id, "layering"))
        return false;
    if (text_is(id, "steps")) {
        buffer_add(&earlier->step_lines, record->line);
        buffer_add_char(&earlier->step_lines, '\n');
    } else {
        intern_add(&earlier->dropped, 0, id);
    }
    return true;
}

uint32_t earlier_step_of(struct earlier *earlier, const struct record *work)
{
    if (!record_has(work, FIELD_STEP))
        return NO_STEP;

    struct text step = record_text(work, FIELD_STEP);
    uint32_t process = intern_add(&earlier->pids, 0, record_text(work, FIELD_PID));
    uint32_t all = intern_add(&earlier->steps, 0, step),
             id = intern_add(&earlier->steps, process + 1, step);

    ALLOC_GROW(earlier->sums, earlier->sum_capacity, earlier->steps.count);
    earlier->sums[id].of_all_processes = all;
    return id;
}

static void add_work(struct step_sum *sum, enum kind kind, int64_t dur_ns)
{
    sum->operations++;
    sum->kernels += kind_is_kernel(kind);
    number_add(&sum->kernel_ns, kind_is_kernel(kind) ? dur_ns : 0);
}

void earlier_keep_work(struct earlier *earlier, uint32_t step, enum kind kind, int64_t dur_ns)
{
    if (step == NO_STEP)
        return;
    add_work(&earlier->sums[step], kind, dur_ns);
    add_work(&earlier->sums[earlier->sums[step].of_all_processes], kind, dur_ns);
}

static bool describes_mark(const struct json *name)
{
    for (size_t i = 0; i < COUNT_OF(mark_columns); i++)
        if (json_string_is(name, mark_columns[i]))
            return true;
    return false;
}

static void copy_member(struct writer *writer, const struct json *key)
{
    writer_members(writer, TEXT(","));
    writer_members(writer, json_member_raw(key));
}

static void write_header(const struct json *header, struct writer *writer)
{
    const char *separator = "";

    writer_start(writer, KIND_TABLE);
    JSON_EACH_KEY (key, header)
        if (!json_string_is(key, "kind") && !json_string_is(key, "columns"))
            copy_member(writer, key);
    writer_json(writer, "columns", TEXT("["));
    JSON_EACH_ITEM (column, json_member(header, "columns")) {
        const struct json *name = json_member(column, "name");

        if (describes_mark(name) || json_string_is(name, "kernels") ||
            json_string_is(name, "kernel_ns")) {
            writer_members(writer, text_of(separator));
            writer_members(writer, column->raw);
            separator = ",";
        }
    }
    writer_members(writer, TEXT("]"));
    writer_finish(writer);
}

static void write_row(struct earlier *earlier, const struct json *row, struct writer *writer)
{
    struct buffer scratch = {0};
    const struct json *pid = json_member(row, "pid");
    uint32_t scope = pid ? intern_add(&earlier->pids, 0, json_text(pid, &scratch)) + 1 : 0;
    uint32_t id =
        intern_find(&earlier->steps, scope, json_text(json_member(row, "step"), &scratch));

    buffer_free(&scratch);
    if (id == INTERN_NONE || earlier->sums[id].operations == 0)
        return;
    writer_start(writer, KIND_ROW);
    JSON_EACH_KEY (key, row)
        if (json_string_is(key, "table") || describes_mark(key))
            copy_member(writer, key);
    writer_int(writer, "kernels", earlier->sums[id].kernels);
    writer_int(writer, "kernel_ns", earlier->sums[id].kernel_ns);
    writer_finish(writer);
}

static void write_steps(struct earlier *earlier, struct writer *writer)
{
    struct json_parser parser = {0};
    struct json_error error;

    for (struct text rest = buffer_text(&earlier->step_lines); rest.size;) {
        struct text line = text_between(rest.data, text_find(rest, TEXT("\n")));
        const struct json *record = json_parse(&parser, line, &error);

        if (json_string_is(json_member(record, "kind"), "table"))
            write_header(record, writer);
        else
            write_row(earlier, record, writer);
        rest = text_after(rest, line.size + 1);
    }
    json_parser_free(&parser);
}

void earlier_finish(struct earlier *earlier, struct writer *writer)
{
    const struct intern *ids = &earlier->dropped;
    struct buffer names = {0};

    write_steps(earlier, writer);
    for (uint32_t i = 0; i < ids->count; i++)
        buffer_printf(&names, "%s%.*s", i ? ", " : "", TEXT_BRIEF(intern_text(ids, i)));
    if (ids->count)
        writer_info(writer, "tables_left_out",
                    "left out the table%s measured before the selection: %s",
                    number_plural((int64_t)ids->count), buffer_string(&names));
    buffer_free(&names);
    buffer_free(&earlier->step_lines);
    intern_free(&earlier->dropped);
    intern_free(&earlier->pids);
    intern_free(&earlier->steps);
    free(earlier->sums);
}
