#include "old_streams.h"

#include <ctype.h>

enum { HASH_DIGITS = 32 };

/* The compiler names a kernel NAME_HASH_TILING, and a rebuild can change all but the NAME. */
struct text old_stem(struct text name)
{
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] == '_' && strspn(name.data + i + 1, "0123456789abcdef") == HASH_DIGITS)
            return (struct text){name.data, i};
    return name;
}

struct text field_core_type(struct row op)
{
    if (row_has(op, "core_type"))
        return row_text(op, "core_type");
    return row_text(op, row_is(op, "op_type", "aiv") && row_has(op, "kernel_kind") ? "kernel_kind"
                                                                                   : "op_type");
}

struct text field_share_basis(struct row pipe)
{
    if (row_has(pipe, "basis"))
        return row_text(pipe, "basis");
    if (row_is(pipe, "share_of", "the core's instruction cycles"))
        return TEXT("cycles");
    return row_is(pipe, "share_of", "the task's time") ? TEXT("task") : TEXT("block");
}

struct text field_bandwidth_basis(struct row path, struct text core_type)
{
    if (row_has(path, "basis"))
        return row_text(path, "basis");
    return text_take_start(&core_type, "mix") ? TEXT("task") : TEXT("block");
}

struct text field_core(struct row subcore)
{
    struct text core = row_text(subcore, row_has(subcore, "core") ? "core" : "subcore");

    while (core.size && isdigit((unsigned char)core.data[core.size - 1]))
        core.size--;
    return core;
}

void old_launch_take(struct old_launch *launch, const struct record *record, struct row row,
                     const struct reader *reader)
{
    if (record->kind == KIND_PROFILE) {
        *launch = (struct old_launch){row_is(row, "schema", "simulator")};
    } else if (record_is_row(record, "pipes")) {
        launch->is_simulated |= text_is(field_share_basis(row), "cycles");
    } else if (record->kind == KIND_VIEW && row_is(row, "type", "timeline") && !launch->span_ns) {
        int64_t start_ns = row_int(row, "start_ns", -1), end_ns = row_int(row, "end_ns", 0);

        launch->span_ns = start_ns >= 0 && end_ns > start_ns ? end_ns - start_ns : 0;
    } else if (record_is_table(record, "memory_summary")) {
        struct schema schema;

        schema_read(&schema, record_table(record), row.json, reader);

        size_t column = schema_find(&schema, TEXT("bandwidth"));

        if (column < schema.declared_count)
            launch->has_unknown_unit = !text_is(schema.columns[column].unit, "GiB/s");
        schema_free(&schema);
    }
}
