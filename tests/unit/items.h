/* Items for spools and sorters: stretches of random bytes, so that a mix-up shows. */
#ifndef TESTS_ITEMS_H
#define TESTS_ITEMS_H

#include "testing.h"

/* Mostly short, sometimes empty, and now and then as long as `largest`, which is 1 MiB at most. */
static inline struct text random_item(size_t largest)
{
    static struct buffer pool;
    size_t size = random_below(1000) ? random_below(40) : largest - random_below(9);

    if (pool.size == 0)
        add_random_bytes(&pool, 2 << 20);
    return (struct text){pool.data + random_below(1 << 20), size};
}

static inline void fill_room(void *room, struct text item)
{
    assert_int_equal((uintptr_t)room % 8, 0);
    memcpy(room, item.data, item.size);
}

#endif
