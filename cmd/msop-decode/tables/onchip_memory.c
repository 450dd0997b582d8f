/* On-chip memory: when each buffer lives and where, and the peak of each address space. */
#include "base/alloc.h"
#include "peak_memory.h"
#include "section_writers.h"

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

static void write_table(struct rows *rows, const struct list *paths,
                        const struct memory_plan *plans,
                        void (*write)(struct rows *rows, const struct file_scope *each))
{
    for (size_t i = 0; i < paths->count; i++)
        for (uint32_t id = 0; id < plans[i].names.count; id++)
            write(rows, &(struct file_scope){file_label(paths, i), intern_text(&plans[i].names, id),
                                             &plans[i], &plans[i].scopes[id]});
    rows_finish(rows);
}

static void put_scope(struct rows *rows, const struct file_scope *each)
{
    PUT(rows, cell_of_text(each->file), "file", "File", .key = true);
    PUT(rows, cell_of_text(each->name), "scope", "Scope", .key = true);
}

static void write_scope(struct rows *rows, const struct file_scope *each)
{
    const struct scope *scope = each->scope;
    struct peak peak = peak_find(scope->allocations, scope->count);
    int64_t extent = 0;

    for (size_t i = 0; i < scope->count; i++)
        if (scope->allocations[i].life.address != NO_ADDRESS)
            extent = number_max(extent, scope->allocations[i].life.address +
                                            scope->allocations[i].life.size);
    put_scope(rows, each);
    PUT(rows, cell_of_int(scope->buffers), "buffers", "Buffers");
    PUT(rows, cell_if(peak.bytes, cell_of_int(peak.bytes)), "peak_bytes", "Peak", "bytes",
        .help = "the most in use at once; shared addresses count once");
    PUT(rows, cell_if(peak.bytes, cell_of_int(peak.at)), "peak_at", "At",
        .help = "the position in the IR where the peak is first reached");
    PUT(rows, cell_if(extent, cell_of_int(extent)), "extent_bytes", "Extent", "bytes",
        .help = "the end of the highest buffer");
    PUT(rows, cell_if_any(scope->status), "status", "Status");
    PUT(rows, cell_if_any(scope->error), "error", "Error", .detail = true);
    PUT(rows, cell_if_any(each->plan->kernel), "kernel", "Kernel", .detail = true);
    PUT(rows, scope->banking[BANK_COUNT], "bank_count", "Banks");
    PUT(rows, scope->banking[GROUP_COUNT], "group_count", "Groups");
    PUT(rows, scope->banking[BANKS_PER_GROUP], "banks_per_group", "Banks per group");
    rows_next(rows);
}

static void put_buffer(struct rows *rows, const struct file_scope *each,
                       const struct allocation *allocation)
{
    struct lifetime life = allocation->life;
    bool is_placed = life.address != NO_ADDRESS;

    put_scope(rows, each);
    PUT(rows, cell_of_int(allocation->buffer), "buffer", "Buffer", .key = true);
    PUT(rows, cell_of_int(allocation->copy), "copy", "Copy", .key = true,
        .help = "a multi-buffered buffer has several");
    PUT(rows, cell_if_any(allocation->name), "name", "Name");
    PUT(rows, cell_if(allocation->has_size, cell_of_int(life.size)), "bytes", "Size", "bytes");
    PUT(rows, cell_if(is_placed, rows_printf(rows, "0x%llx", (unsigned long long)life.address)),
        "address", "Address");
    PUT(rows, cell_if(is_placed, cell_of_int(life.address)), "offset", "Offset", "bytes",
        .detail = true, .help = "the address, as a number");
    PUT(rows, cell_of_int(life.start), "first", "From", .help = "a position in the IR, not a time");
    PUT(rows, cell_of_int(life.end), "last", "To", .help = "the last position at which it is live");
    PUT(rows, allocation->allocated, "allocated", "Allocated", .detail = true);
    PUT(rows, allocation->temporary, "temporary", "Temporary");
    PUT(rows, cell_if_any(allocation->banks), "banks", "Banks");
    PUT(rows, cell_if_any(allocation->groups), "groups", "Groups");
    PUT(rows, cell_if_any(allocation->location), "location", "Location");
    PUT(rows, cell_if_any(allocation->definition), "definition", "Definition", .detail = true);
}

static void write_buffers(struct rows *rows, const struct file_scope *each)
{
    put_buffer(rows, each, &(struct allocation){0});
    rows_drop(rows); /* The table is written even if empty. */
    for (size_t i = 0; i < each->scope->count; i++) {
        put_buffer(rows, each, &each->scope->allocations[i]);
        rows_next(rows);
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
    struct rows scopes = {section->writer, {"onchip_scopes", "On-chip memory"}};
    struct rows buffers = {section->writer,
                           {"onchip_buffers", "On-chip buffers", .detail = !section->is_named}};

    write_table(&scopes, &section->launch->memory_info, plans, write_scope);
    write_table(&buffers, &section->launch->memory_info, plans, write_buffers);
    section_view(section, "lifetimes", "On-chip memory", "onchip_buffers onchip_scopes",
                 "group=[\"file\",\"scope\"] label=name start=first end=last offset=offset "
                 "size=bytes banks=banks peak=peak_bytes peak_at=peak_at");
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
        section->reason =
            arena_printf(section->launch->arena, "%s lists no address space", paths->items[0]);
    section_count(section, "scopes", scopes);
    section_count(section, "buffers", buffers);
    for (size_t i = 0; i < paths->count; i++)
        memory_plan_free(&plans[i]);
    free(plans);
}
