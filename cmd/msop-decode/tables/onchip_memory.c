/* On-chip memory: when each buffer lives and where, and the peak of each address space. */
#include "base/alloc.h"
#include "peak_memory.h"
#include "section_writers.h"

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
struct file_scope {
    struct text file, name;
    const struct memory_plan *plan;
    const struct scope *scope;
};

static void write_table(struct section *section, const struct memory_plan *plans,
                        const struct table_spec *spec,
                        void (*write_rows)(struct table *table, const struct file_scope *each))
{
    const struct list *paths = &section->launch->memory_info;
    struct table table;

    table_open(&table, spec, section->writer);
    for (size_t i = 0; i < paths->count; i++)
        for (uint32_t id = 0; id < plans[i].names.count; id++)
            write_rows(&table,
                       &(struct file_scope){file_label(paths, i), intern_text(&plans[i].names, id),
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

static void write_scope(struct table *table, const struct file_scope *each)
{
    const struct scope *scope = each->scope;
    struct peak peak = peak_find(scope->lifetimes, scope->count);
    int64_t extent = 0;

    for (size_t i = 0; i < scope->count; i++)
        if (scope->lifetimes[i].address != NO_ADDRESS)
            extent = number_max(extent, scope->lifetimes[i].address + scope->lifetimes[i].size);
    table_text(table, FILE_NAME, each->file);
    table_text(table, SCOPE, each->name);
    table_int(table, BUFFERS, scope->buffers);
    if (peak.bytes) {
        table_int(table, PEAK, peak.bytes);
        table_int(table, PEAK_AT, peak.at);
    }
    if (extent)
        table_int(table, EXTENT, extent);
    table_text_if_any(table, STATUS, scope->status);
    table_text_if_any(table, ERROR, scope->error);
    table_text_if_any(table, KERNEL, each->plan->kernel);
    for (size_t i = 0; i < BANK_FIELDS; i++)
        table_cell(table, BANKING + i, scope->banking[i]);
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

static void write_buffers(struct table *table, const struct file_scope *each)
{
    for (size_t i = 0; i < each->scope->count; i++) {
        const struct allocation *allocation = &each->scope->allocations[i];
        const struct lifetime *lifetime = &each->scope->lifetimes[i];

        table_text(table, FILE_NAME, each->file);
        table_text(table, SCOPE, each->name);
        table_int(table, BUFFER, allocation->buffer);
        table_int(table, COPY, allocation->copy);
        table_int(table, START, lifetime->start);
        table_int(table, END, lifetime->end);
        if (allocation->has_size)
            table_int(table, SIZE, lifetime->size);
        if (lifetime->address != NO_ADDRESS) {
            char address[NUMBER_SIZE];

            snprintf(address, sizeof address, "0x%llx", (unsigned long long)lifetime->address);
            put_string(table, ADDRESS, address);
            table_int(table, OFFSET, lifetime->address);
        }
        table_text_if_any(table, NAME, allocation->name);
        table_text_if_any(table, DEFINITION, allocation->definition);
        table_text_if_any(table, BANKS, allocation->banks);
        table_text_if_any(table, GROUPS, allocation->groups);
        table_text_if_any(table, LOCATION, allocation->location);
        table_cell(table, ALLOCATED, allocation->allocated);
        table_cell(table, TEMPORARY, allocation->temporary);
        table_row(table);
    }
}

static void warn_of_failures(struct section *section, const struct memory_plan *plan,
                             struct text file)
{
    for (uint32_t id = 0; id < plan->names.count; id++) {
        const struct scope *scope = &plan->scopes[id];
        struct text error = scope->error.size ? scope->error : TEXT("no reason given");

        if (scope->error.size || text_is(scope->status, "fail"))
            writer_warning(section->writer, "no_layout",
                           "%s: the compiler could not lay out %s: %.*s", file.data,
                           intern_text(&plan->names, id).data, TEXT_ARGS(error));
    }
    section_warn_of_skipped(section, file.data, plan->skipped);
}

static void write_plans(struct section *section, const struct memory_plan *plans)
{
    static const struct table_spec scopes = {"onchip_scopes", "On-chip memory", scope_columns,
                                             COUNT_OF(scope_columns)};
    const struct table_spec buffers = {"onchip_buffers", "On-chip buffers", buffer_columns,
                                       COUNT_OF(buffer_columns), .detail = !section->is_named};

    write_table(section, plans, &scopes, write_scope);
    write_table(section, plans, &buffers, write_buffers);
    section_start_view(section, "lifetimes", "On-chip memory", "onchip_buffers onchip_scopes", "");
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

    struct memory_plan *plans = alloc_zeroed(paths->count, sizeof *plans);

    for (size_t i = 0; i < paths->count; i++) {
        memory_plan_read(&plans[i], paths->items[i]);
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
        memory_plan_free(&plans[i]);
    free(plans);
}
