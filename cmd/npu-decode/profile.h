/* One database while it is decoded. Every event's payload is its remaining members, as JSON. */
#ifndef NPU_DECODE_PROFILE_H
#define NPU_DECODE_PROFILE_H

#include "decode/event_writer.h"
#include "decode/string_table.h"

struct settings {
    bool shapes, python, api, raw_names;
    int64_t memory;
};

/* Of the launches with one connectionId, the first of these sorts is taken. */
enum { FROM_OPERATOR, FROM_QUEUE, FROM_RUNTIME };

struct profile {
    const struct settings *settings;
    struct database database;
    struct string_table strings;
    struct event_writer events; /* its join goes by connectionId */
    struct intern threads;      /* of globalTid, which is pid * 2^32 + tid */
    struct intern devices;      /* of the ids of those that have work */
    struct buffer members, scratch;
    int64_t first_ns, last_ns;
    int64_t not_work, unnamed_kernels;
    bool has_frames, has_shapes;
};

/* The time from the first column of a row to the second. */
struct event profile_span(struct profile *profile, const struct sql_row *row, enum kind kind);

/* Reads a time, and widens the profile's extent to it. */
int64_t profile_time(struct profile *profile, const struct sql_row *row, size_t column);

/* The string that a column refers to, or "". Valid until the next is looked up. */
struct text profile_string(struct profile *profile, const struct sql_row *row, size_t column);

/* Adds a member to `members`. */
void profile_add_text(struct profile *profile, const char *key, struct text value);

/* An intern set serves to number integers too. */
static inline uint32_t number_of_id(struct intern *set, int64_t id)
{
    return intern_add(set, 0, (struct text){(const char *)&id, sizeof id});
}

static inline int64_t id_of_number(const struct intern *set, uint32_t number)
{
    int64_t id;

    memcpy(&id, intern_text(set, number).data, sizeof id);
    return id;
}

#endif
