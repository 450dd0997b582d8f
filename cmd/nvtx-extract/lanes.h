/*
 * A lane is a thread, a domain and a category: what many NVTX events share. The rows that name
 * them can come anywhere in the table, so an event keeps the lane's number, and its JSON is made
 * last.
 */
#ifndef NVTX_EXTRACT_LANES_H
#define NVTX_EXTRACT_LANES_H

#include "ids.h"

struct lane {
    int64_t thread, domain, category; /* category 0 is none */
};

/* Each is the eventType of the rows that give such a name. */
enum lane_part { NAME_OF_CATEGORY = 33, NAME_OF_THREAD = 39, NAME_OF_DOMAIN = 75 };

/* All zero to begin with. */
struct lanes {
    struct intern numbers; /* of struct lane, which begins with the thread */
    struct lane latest;
    uint32_t latest_number;
    struct intern named; /* the part of a lane that identifies something with a name */
    struct naming *namings;
    size_t naming_capacity;
    struct intern domain_names;
    struct arena text;
    struct text *members; /* for each lane, as JSON, after lanes_finish() */
};

uint32_t lanes_number(struct lanes *lanes, struct lane lane);

/* Of several names for one thing, the one given latest holds. */
void lanes_set_name(struct lanes *lanes, enum lane_part part, struct lane lane, struct text name,
                    int64_t time);

/* NULL if it has none. */
const struct text *lanes_name(const struct lanes *lanes, enum lane_part part, struct lane lane);

void lanes_finish(struct lanes *lanes);
void lanes_free(struct lanes *lanes);

#endif
