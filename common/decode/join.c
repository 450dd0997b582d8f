#include "decode/join.h"

void join_init(struct join *join, size_t memory)
{
    *join = (struct join){.launches = sorter_new(memory / 3), .work = sorter_new(memory / 3 * 2)};
}

void join_free(struct join *join)
{
    if (!join->work)
        return;
    sorter_free(join->launches);
    sorter_free(join->work);
    join->launches = join->work = NULL;
}

static bool is_better(const struct launch *a, const struct launch *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank;
    return a->start != b->start ? a->start < b->start : a->thread < b->thread;
}

static void leave_key(struct join *join)
{
    if (join->found && !join->used)
        join->idle[join->best.sort]++;
    join->found = join->used = join->rivalled = false;
}

/* Moves on to the next key that has calls, and chooses among them. */
static void take_key(struct join *join)
{
    const struct sorted_item *item = join->next_launch;

    leave_key(join);
    for (join->key = item->key; item && !sort_key_before(join->key, item->key);
         item = sorter_next(join->launches)) {
        const struct launch *launch = (const void *)item->bytes;

        if (join->found && launch->rank <= join->best.rank)
            join->rivalled = launch->rank == join->best.rank &&
                             (join->rivalled || launch->thread != join->best.thread);
        if (!join->found || is_better(launch, &join->best))
            join->best = *launch;
        join->found = true;
    }
    join->next_launch = item;
}

const struct sorted_item *join_next(struct join *join, const struct launch **launch)
{
    const struct sorted_item *work = sorter_next(join->work);

    if (!join->started)
        join->next_launch = sorter_next(join->launches);
    join->started = true;
    while (join->next_launch && !(work && sort_key_before(work->key, join->next_launch->key)))
        take_key(join);

    /* A graph's nodes all have one key, so the call stays until the work has moved past it. */
    if (!work || sort_key_before(join->key, work->key))
        leave_key(join);
    join->used = join->found;
    join->ambiguous += join->rivalled;
    *launch = join->found ? &join->best : NULL;
    return work;
}
