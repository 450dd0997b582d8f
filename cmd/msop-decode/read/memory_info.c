#include "memory_info.h"

#include "base/alloc.h"
#include "base/error.h"
#include "json/escape.h"

/* The first member that the object has of those named. */
#define ANY_MEMBER(object, ...) any_member(object, (const char *const[]){__VA_ARGS__, NULL})

static const struct json *any_member(const struct json *object, const char *const *keys)
{
    for (; *keys; keys++) {
        const struct json *value = json_member(object, *keys);

        if (value && value->type != JSON_NULL)
            return value;
    }
    return NULL;
}

/* A size or an address, small enough to be added to another. */
static bool read_amount(const struct json *value, int64_t *amount)
{
    uint64_t bits;

    if (!value_address(value_of(value), &bits) || bits > JSON_EXACT_LIMIT)
        return false;
    *amount = (int64_t)bits;
    return true;
}

static bool read_span(const struct json *start, const struct json *end, struct lifetime *lifetime)
{
    return json_int(start, &lifetime->start) && json_int(end, &lifetime->end) &&
           lifetime->start <= lifetime->end;
}

static bool read_pair(const struct json *pair, struct lifetime *lifetime)
{
    return item_count(pair) == 2 && read_span(pair + 1, pair + 1 + pair[1].span, lifetime);
}

static struct scope *scope_named(struct memory_plan *plan, const struct json *name)
{
    uint32_t id =
        intern_add(&plan->names, 0, name ? value_text(name, &plan->arena) : TEXT("(none)"));

    ALLOC_GROW(plan->scopes, plan->capacity, id + 1);
    return &plan->scopes[id];
}

static struct text join_items(const struct json *list, struct arena *arena)
{
    struct buffer joined = {0};

    JSON_EACH_ITEM (item, list)
        buffer_printf(&joined, "%s%.*s", joined.size ? " " : "", TEXT_ARGS(value_of(item)));

    struct text text = joined.size ? arena_copy(arena, buffer_text(&joined)) : value_of(list);

    buffer_free(&joined);
    return text;
}

/* The compiler's name is a whole line of IR, such as "%x = memref.alloc() : memref<64xf32>". */
static struct allocation describe(struct memory_plan *plan, const struct json *object,
                                  const char *name_key, bool has_size)
{
    const struct json *temporary = ANY_MEMBER(object, "is_tmpbuf", "temporary");
    struct text name = value_text(json_member(object, name_key), &plan->arena);
    const char *equals = text_find(name, TEXT(" = "));
    struct allocation allocation = {
        .name = equals ? text_between(name.data, equals) : name,
        .definition = equals ? name : TEXT(""),
        .location = value_text(json_member(object, "source_location"), &plan->arena),
        .banks = join_items(json_member(object, "banks"), &plan->arena),
        .groups = join_items(json_member(object, "groups"), &plan->arena),
        .allocated = value_cell(value_of(json_member(object, "alloc_time_in_ir"))),
        .has_size = has_size,
    };

    if (json_is(temporary, JSON_TRUE) || json_is(temporary, JSON_FALSE))
        allocation.temporary = cell_read(temporary, false, NULL);
    return allocation;
}

static void add_copy(struct scope *scope, struct allocation allocation, struct lifetime lifetime)
{
    ALLOC_GROW(scope->allocations, scope->capacity, scope->count + 1);
    scope->buffers += allocation.copy == 0;
    allocation.buffer = scope->buffers - 1;
    allocation.life = lifetime;
    scope->allocations[scope->count++] = allocation;
}

/* Its extent is in bits and its offsets in bytes. A failed plan may leave it without any. */
static void read_compiled_buffer(struct memory_plan *plan, struct scope *scope,
                                 const struct json *buffer)
{
    struct allocation allocation = describe(plan, buffer, "buffer", true);
    const struct json *offsets = json_member(buffer, "offset");
    struct lifetime lifetime = {.address = NO_ADDRESS};
    int64_t bits;

    if (!read_pair(json_member(buffer, "life_time_in_ir"), &lifetime) ||
        !read_amount(json_member(buffer, "extent"), &bits)) {
        plan->skipped++;
        return;
    }
    lifetime.size = (bits + 7) / 8;
    if (!value_expect(offsets, JSON_ARRAY, &plan->skipped) || offsets->count == 0)
        add_copy(scope, allocation, lifetime);
    JSON_EACH_ITEM (offset, offsets) {
        lifetime.address = NO_ADDRESS;
        plan->skipped += !read_amount(offset, &lifetime.address);
        add_copy(scope, allocation, lifetime);
        allocation.copy++;
    }
}

static void read_record(struct memory_plan *plan, const struct json *record)
{
    static const char *const error_keys[] = {"error_info", "err_msg"};
    const struct json *buffers = member_array(record, "memory_info_array", &plan->skipped);
    struct scope *scope = scope_named(plan, json_member(record, "scope"));

    if (!text_is(scope->status, "fail"))
        scope->status = value_text(json_member(record, "status"), &plan->arena);
    for (size_t i = 0; i < COUNT_OF(error_keys); i++) {
        const struct json *error = json_member(record, error_keys[i]);

        if (value_of(error).size && !json_string_is(error, "none"))
            scope->error = value_text(error, &plan->arena);
    }
    JSON_EACH_ITEM (buffer, buffers)
        read_compiled_buffer(plan, scope, buffer);
}

/* What an object of the flat shape takes from those around it. */
struct inherited {
    const struct json *scope, *banking[BANK_FIELDS];
};

static void inherit(struct inherited *outer, const struct json *object)
{
    static const char *const keys[] = {"bank_count", "group_count", "banks_per_group"};
    const struct json *value = json_member(object, "scope");

    if (json_is(value, JSON_STRING))
        outer->scope = value;
    for (size_t i = 0; i < BANK_FIELDS; i++)
        if ((value = json_member(object, keys[i])))
            outer->banking[i] = value;
}

/* False if the object is not meant as a buffer. */
static bool read_flat_buffer(struct memory_plan *plan, const struct json *object,
                             const struct inherited *outer)
{
    const struct json *pair = ANY_MEMBER(object, "lifetime", "life_time", "life", "interval");
    const struct json *start =
        ANY_MEMBER(object, "start", "start_time", "life_start", "alloc_order");
    const struct json *end = ANY_MEMBER(object, "end", "end_time", "life_end", "free_order");
    const struct json *size = ANY_MEMBER(object, "size", "size_bytes", "bytes");
    const struct json *address = ANY_MEMBER(object, "address", "offset", "addr");
    struct lifetime lifetime = {.address = NO_ADDRESS};

    if (!(pair || start || end) || !(size || address))
        return false;

    struct scope *scope = scope_named(plan, outer->scope);

    for (size_t i = 0; i < BANK_FIELDS; i++)
        if (outer->banking[i])
            scope->banking[i] = value_cell(value_of(outer->banking[i]));
    if ((read_span(start, end, &lifetime) || read_pair(pair, &lifetime)) &&
        (!size || read_amount(size, &lifetime.size)) &&
        (!address || read_amount(address, &lifetime.address)))
        add_copy(scope, describe(plan, object, "name", size), lifetime);
    else
        plan->skipped++;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth. */
static void find_flat_buffers(struct memory_plan *plan, const struct json *value,
                              struct inherited outer)
{
    inherit(&outer, value);
    if (read_flat_buffer(plan, value, &outer))
        return;
    JSON_EACH_ITEM (item, value)
        find_flat_buffers(plan, item, outer);
    JSON_EACH_KEY (key, value)
        find_flat_buffers(plan, json_value_of(key), outer);
}

void memory_plan_read(struct memory_plan *plan, const char *path)
{
    *plan = (struct memory_plan){0};
    json_file_read(&plan->document, path);

    const struct json *root = plan->document.root, *records = json_member(root, "Record");

    plan->kernel = value_text(json_member(json_member(root, "Header"), "KernelName"), &plan->arena);
    JSON_EACH_ITEM (record, records)
        if (value_expect(record, JSON_OBJECT, &plan->skipped))
            read_record(plan, record);
    if (json_is(records, JSON_ARRAY))
        return;
    find_flat_buffers(plan, root, (struct inherited){0});
    if (plan->names.count == 0)
        die("%s: has neither a \"Record\" list nor objects with a lifetime and a size or address; "
            "name the memory_info.json that the compiler wrote",
            path);
}

void memory_plan_free(struct memory_plan *plan)
{
    for (size_t i = 0; i < plan->names.count; i++)
        free(plan->scopes[i].allocations);
    free(plan->scopes);
    intern_free(&plan->names);
    arena_free(&plan->arena);
    json_file_free(&plan->document);
}
