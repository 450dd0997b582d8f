/* On-chip memory: when each buffer lives and where, and the peak of each address space. */
#include "allocations.h"
#include "base/alloc.h"

/* Both tables begin with these. */
enum { FILE_NAME, SCOPE, FIRST_OWN };

/* A file's own name, or its path if another has that name too. */
static struct text file_label(const struct list *paths, size_t which)
{
    const char *path = paths->items[which], *slash = strrchr(path, '/');

    for (size_t i = 0; slash && i < paths->count; i++)
        if (i != which && text_ends(text_of(paths->items[i]), text_of(slash + 1)))
            slash = NULL;
    return text_of(slash ? slash + 1 : path);
}

/* The scope whose rows are being written. */
struct subject {
    struct text file, name;
    const struct plan *plan;
    const struct scope *scope;
};

static void write_table(struct section *section, const struct plan *plans,
                        const struct table_spec *spec,
                        void (*write_rows)(struct table *table, const struct subject *subject))
{
    const struct list *paths = &section->launch->memory_info;
    struct table table;

    table_open(&table, spec, section->writer);
    for (size_t i = 0; i < paths->count; i++)
        for (uint32_t id = 0; id < plans[i].names.count; id++)
            write_rows(&table,
                       &(struct subject){file_label(paths, i), intern_text(&plans[i].names, id),
                                         &plans[i], &plans[i].scopes[id]});
    table_finish(&table);
}

enum { BUFFERS = FIRST_OWN, PEAK, PEAK_AT, EXTENT, STATUS, ERROR, KERNEL, BANKING };

static const struct column scope_columns[] = {
    [FILE_NAME] = {"file", "File", .key = true},
    [SCOPE] = {"scope", "Scope", .key = true},
    [BUFFERS] = {"buffers", "Buffers"},
    [PEAK] = {"peak_bytes", "Peak", "bytes",
              .help = "the most in use at once; shared addresses count once"},
    [PEAK_AT] = {"peak_at", "At", .help = "the position in the IR where the peak is first reached"},
    [EXTENT] = {"extent_bytes", "Extent", "bytes", .help = "the end of the highest buffer"},
    [STATUS] = {"status", "Status"},
    [ERROR] = {"error", "Error", .detail = true},
    [KERNEL] = {"kernel", "Kernel", .detail = true},
    [BANKING + BANK_COUNT] = {"bank_count", "Banks"},
    [BANKING + GROUP_COUNT] = {"group_count", "Groups"},
    [BANKING + BANKS_PER_GROUP] = {"banks_per_group", "Banks per group"},
};

static void write_scope(struct table *table, const struct subject *subject)
{
    const struct scope *scope = subject->scope;
    struct peak peak = peak_find(scope->lifetimes, scope->count);
    int64_t extent = 0;

    for (size_t i = 0; i < scope->count; i++)
        if (scope->lifetimes[i].address != NO_ADDRESS)
            extent = number_max(extent, scope->lifetimes[i].address + scope->lifetimes[i].size);
    table_text(table, FILE_NAME, subject->file);
    table_text(table, SCOPE, subject->name);
    table_int(table, BUFFERS, scope->buffers);
    if (peak.bytes) {
        table_int(table, PEAK, peak.bytes);
        table_int(table, PEAK_AT, peak.at);
    }
    if (extent)
        table_int(table, EXTENT, extent);
    reading_put_label(table, STATUS, scope->status);
    reading_put_label(table, ERROR, scope->error);
    reading_put_label(table, KERNEL, subject->plan->kernel);
    for (size_t i = 0; i < BANK_FACTS; i++)
        table_set_value(table, BANKING + i, value_of(scope->banking[i]));
    table_row(table);
}

enum {
    BUFFER = FIRST_OWN,
    COPY,
    NAME,
    SIZE,
    ADDRESS,
    OFFSET,
    START,
    END,
    ALLOCATED,
    TEMPORARY,
    BANKS,
    GROUPS,
    LOCATION,
    DEFINITION
};

static const struct column buffer_columns[] = {
    [FILE_NAME] = {"file", "File", .key = true},
    [SCOPE] = {"scope", "Scope", .key = true},
    [BUFFER] = {"buffer", "Buffer", .key = true},
    [COPY] = {"copy", "Copy", .key = true, .help = "a multi-buffered buffer has several"},
    [NAME] = {"name", "Name"},
    [SIZE] = {"bytes", "Size", "bytes"},
    [ADDRESS] = {"address", "Address"},
    [OFFSET] = {"offset", "Offset", "bytes", .detail = true, .help = "the address, as a number"},
    [START] = {"first", "From", .help = "a position in the IR, not a time"},
    [END] = {"last", "To", .help = "the last position at which it is live"},
    [ALLOCATED] = {"allocated", "Allocated", .detail = true},
    [TEMPORARY] = {"temporary", "Temporary"},
    [BANKS] = {"banks", "Banks"},
    [GROUPS] = {"groups", "Groups"},
    [LOCATION] = {"location", "Location"},
    [DEFINITION] = {"definition", "Definition", .detail = true},
};

/* The compiler gives a whole line of IR, such as "%x = memref.alloc() : memref<64xf32>". */
static void put_name(struct table *table, const struct json *name, struct buffer *scratch)
{
    struct text text = json_text(name, scratch);
    const char *equals = text_find(text, TEXT(" = "));

    reading_put_label(table, equals ? DEFINITION : NAME, name);
    if (equals)
        table_text(table, NAME, text_between(text.data, equals));
}

/* A list becomes its items with spaces between. */
static void put_list(struct table *table, size_t column, const struct json *list,
                     struct buffer *scratch)
{
    scratch->size = 0;
    buffer_add(scratch, value_of(list));
    JSON_EACH_ITEM (item, list)
        buffer_printf(scratch, "%s%.*s", scratch->size ? " " : "", TEXT_ARGS(value_of(item)));
    table_text_if_any(table, column, buffer_text(scratch));
}

static void put_remarks(struct table *table, const struct json *object, struct buffer *scratch)
{
    const struct json *temporary = json_member(object, "is_tmpbuf");

    if (!temporary)
        temporary = json_member(object, "temporary");
    if (json_is(temporary, JSON_TRUE) || json_is(temporary, JSON_FALSE))
        table_value(table, TEMPORARY, &(struct value){temporary->raw, temporary->type});
    table_set_value(table, ALLOCATED, value_of(json_member(object, "alloc_time_in_ir")));
    put_list(table, BANKS, json_member(object, "banks"), scratch);
    put_list(table, GROUPS, json_member(object, "groups"), scratch);
    reading_put_label(table, LOCATION, json_member(object, "source_location"));
}

static void write_buffers(struct table *table, const struct subject *subject)
{
    struct buffer scratch = {0};

    for (size_t i = 0; i < subject->scope->count; i++) {
        const struct allocation *allocation = &subject->scope->allocations[i];
        const struct lifetime *lifetime = &subject->scope->lifetimes[i];

        table_text(table, FILE_NAME, subject->file);
        table_text(table, SCOPE, subject->name);
        table_int(table, BUFFER, allocation->buffer);
        table_int(table, COPY, allocation->copy);
        table_int(table, START, lifetime->start);
        table_int(table, END, lifetime->end);
        if (allocation->has_size)
            table_int(table, SIZE, lifetime->size);
        if (lifetime->address != NO_ADDRESS) {
            scratch.size = 0;
            buffer_printf(&scratch, "0x%llx", (unsigned long long)lifetime->address);
            table_text(table, ADDRESS, buffer_text(&scratch));
            table_int(table, OFFSET, lifetime->address);
        }
        put_name(table, allocation->name, &scratch);
        put_remarks(table, allocation->object, &scratch);
        table_row(table);
    }
    buffer_free(&scratch);
}

static void warn_of_failures(struct section *section, const struct plan *plan, struct text file)
{
    struct buffer scratch = {0};

    for (uint32_t id = 0; id < plan->names.count; id++) {
        const struct scope *scope = &plan->scopes[id];
        struct text error =
            scope->error ? json_text(scope->error, &scratch) : TEXT("no reason given");

        if (scope->error || json_string_is(scope->status, "fail"))
            writer_warning(section->writer, "no_layout",
                           "%s: the compiler could not lay out %s: %.*s", file.data,
                           intern_text(&plan->names, id).data, TEXT_ARGS(error));
    }
    readings_warn(&plan->readings, section, file.data);
    buffer_free(&scratch);
}

static void write_plans(struct section *section, const struct plan *plans)
{
    static const struct table_spec scopes = {"onchip_scopes", "On-chip memory", scope_columns,
                                             COUNT_OF(scope_columns)};
    const struct table_spec buffers = {"onchip_buffers", "On-chip buffers", buffer_columns,
                                       COUNT_OF(buffer_columns), .detail = !section->is_named};

    write_table(section, plans, &scopes, write_scope);
    write_table(section, plans, &buffers, write_buffers);
    section_start_view(section, "lifetimes", "On-chip memory", "onchip_buffers onchip_scopes");
    writer_members(section->writer,
                   TEXT(",\"group\":[\"file\",\"scope\"],\"label\":\"name\",\"start\":\"first\","
                        "\"end\":\"last\",\"offset\":\"offset\",\"size\":\"bytes\","
                        "\"banks\":\"banks\",\"peak\":\"peak_bytes\",\"peak_at\":\"peak_at\""));
    writer_finish(section->writer);
}

void write_onchip_memory(struct section *section)
{
    const struct list *paths = &section->launch->memory_info;
    int64_t scopes = 0, buffers = 0;

    if (paths->count == 0)
        return;

    struct plan *plans = alloc_zeroed(paths->count, sizeof *plans);

    for (size_t i = 0; i < paths->count; i++) {
        plan_read(&plans[i], paths->items[i]);
        warn_of_failures(section, &plans[i], file_label(paths, i));
        for (size_t id = 0; id < plans[i].names.count; id++, scopes++)
            buffers += plans[i].scopes[id].buffers;
    }
    if (scopes)
        write_plans(section, plans);
    else
        section_explain(section, "%s lists no address space", paths->items[0]);
    section_count(section, "scopes", scopes);
    section_count(section, "buffers", buffers);
    for (size_t i = 0; i < paths->count; i++)
        plan_free(&plans[i]);
    free(plans);
}
