#include "lanes.h"

#include "base/alloc.h"
#include "json/escape.h"

struct naming {
    struct text name;
    int64_t time;
};

uint32_t lanes_number(struct lanes *lanes, struct lane lane)
{
    if (lanes->numbers.count == 0 || !text_equal(BYTES_OF(lane), BYTES_OF(lanes->latest))) {
        lanes->latest = lane;
        lanes->latest_number = intern_add(&lanes->numbers, 0, BYTES_OF(lane));
    }
    return lanes->latest_number;
}

/* Each process numbers its own domains, and each domain its own categories. */
static struct lane identity_of(enum lane_part part, struct lane lane)
{
    if (part == NAME_OF_THREAD)
        return (struct lane){lane.thread};
    return (struct lane){process_of(lane.thread), lane.domain,
                         part == NAME_OF_CATEGORY ? lane.category : 0};
}

void lanes_set_name(struct lanes *lanes, enum lane_part part, struct lane lane, struct text name,
                    int64_t time)
{
    struct lane identity = identity_of(part, lane);

    if (name.size == 0)
        return;

    uint32_t id = intern_add(&lanes->named, part, BYTES_OF(identity));

    ALLOC_GROW(lanes->namings, lanes->naming_capacity, id + 1);
    if (!lanes->namings[id].name.data || time >= lanes->namings[id].time)
        lanes->namings[id] = (struct naming){arena_copy(&lanes->text, name), time};
    if (part == NAME_OF_DOMAIN)
        intern_add(&lanes->domain_names, 0, name);
}

const struct text *lanes_name(const struct lanes *lanes, enum lane_part part, struct lane lane)
{
    struct lane identity = identity_of(part, lane);
    uint32_t id = intern_find(&lanes->named, part, BYTES_OF(identity));

    return id == INTERN_NONE ? NULL : &lanes->namings[id].name;
}

/* A domain or a category that has no name goes by its number. */
static void add_name(struct buffer *out, const char *key, const struct text *name, int64_t number)
{
    buffer_printf(out, ",\"%s\":", key);
    if (name)
        json_add_string(out, *name);
    else
        buffer_printf(out, number ? "\"#%lld\"" : "\"default\"", (long long)number);
}

void lanes_finish(struct lanes *lanes)
{
    struct buffer members = {0};

    lanes->members = alloc_zeroed(lanes->numbers.count, sizeof *lanes->members);
    for (uint32_t i = 0; i < lanes->numbers.count; i++) {
        struct lane lane;

        memcpy(&lane, intern_text(&lanes->numbers, i).data, sizeof lane);
        members.size = 0;
        add_pid_and_tid(&members, lane.thread);
        add_name(&members, "domain", lanes_name(lanes, NAME_OF_DOMAIN, lane), lane.domain);
        if (lane.category != 0)
            add_name(&members, "category", lanes_name(lanes, NAME_OF_CATEGORY, lane),
                     lane.category);
        lanes->members[i] = arena_copy(&lanes->text, buffer_text(&members));
    }
    buffer_free(&members);
}

void lanes_free(struct lanes *lanes)
{
    intern_free(&lanes->numbers);
    intern_free(&lanes->named);
    intern_free(&lanes->domain_names);
    arena_free(&lanes->text);
    free(lanes->namings);
    free(lanes->members);
}
