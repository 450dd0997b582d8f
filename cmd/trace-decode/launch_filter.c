#include "launch_filter.h"

#include "base/alloc.h"

#define NEVER INT64_MAX

struct link {
    int64_t lane, next_ns;
};

void launch_filter_init(struct launch_filter *filter, size_t memory)
{
    *filter =
        (struct launch_filter){.launches = sorter_new(memory / 2), .links = sorter_new(memory / 2)};
}

void launch_filter_prepare(struct launch_filter *filter, size_t lane_count)
{
    struct link *last = NULL;

    filter->next_ns = alloc_zeroed(lane_count, sizeof *filter->next_ns);
    for (size_t i = 0; i < lane_count; i++)
        filter->next_ns[i] = NEVER;
    for (const struct sorted_item *item; (item = sorter_next(filter->launches));) {
        int64_t lane = item->key.major, launch_ns = item->key.minor;

        if (last && last->lane == lane)
            last->next_ns = launch_ns;
        else
            filter->next_ns[lane] = launch_ns;
        last = sorter_add(filter->links, (struct sort_key){launch_ns}, sizeof *last);
        *last = (struct link){lane, NEVER};
    }
    filter->link = sorter_next(filter->links);
}

bool launch_filter_passes(struct launch_filter *filter, uint32_t lane, int64_t start, int64_t end)
{
    for (; filter->link && filter->link->key.major < start;
         filter->link = sorter_next(filter->links)) {
        const struct link *link = (const void *)filter->link->bytes;

        filter->next_ns[link->lane] = link->next_ns;
    }
    return filter->next_ns[lane] < end;
}

void launch_filter_free(struct launch_filter *filter)
{
    sorter_free(filter->launches);
    sorter_free(filter->links);
    free(filter->next_ns);
}
