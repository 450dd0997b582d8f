#include "launching.h"

#include "base/alloc.h"

#define NEVER INT64_MAX

struct link {
    int64_t lane, next_ns;
};

void launching_init(struct launching *launching, size_t memory)
{
    *launching =
        (struct launching){.launches = sorter_new(memory / 2), .links = sorter_new(memory / 2)};
}

void launching_prepare(struct launching *launching, size_t lane_count)
{
    struct link *last = NULL;

    launching->next_ns = alloc_zeroed(lane_count, sizeof *launching->next_ns);
    for (size_t i = 0; i < lane_count; i++)
        launching->next_ns[i] = NEVER;
    for (const struct sorted_item *item; (item = sorter_next(launching->launches));) {
        int64_t lane = item->key.major, launch_ns = item->key.minor;

        if (last && last->lane == lane)
            last->next_ns = launch_ns;
        else
            launching->next_ns[lane] = launch_ns;
        last = sorter_add(launching->links, (struct sort_key){launch_ns}, sizeof *last);
        *last = (struct link){lane, NEVER};
    }
    launching->link = sorter_next(launching->links);
}

bool launching_within(struct launching *launching, uint32_t lane, int64_t start, int64_t end)
{
    for (; launching->link && launching->link->key.major < start;
         launching->link = sorter_next(launching->links)) {
        const struct link *link = (const void *)launching->link->bytes;

        launching->next_ns[link->lane] = link->next_ns;
    }
    return launching->next_ns[lane] < end;
}

void launching_free(struct launching *launching)
{
    sorter_free(launching->launches);
    sorter_free(launching->links);
    free(launching->next_ns);
}
