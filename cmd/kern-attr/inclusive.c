#include "inclusive.h"

#include "base/heap.h"

/* The accounts of a thread. In this file a range's `thread` is the number of an account. */
enum { OWN, LENT, ACCOUNTS };

struct account {
    struct gpu_time launched;
    /* Most ranges end before any launch. They wait here, and only the others are counted open. */
    struct open_range *fresh;
    size_t fresh_count, fresh_capacity;
    struct heap open; /* the key of each, by its end */
};

static uint64_t key_of(struct open_range range)
{
    return (uint64_t)range.thread << 32 | range.row;
}

static struct open_range range_of(uint64_t key)
{
    return (struct open_range){.row = (uint32_t)key, .thread = (uint32_t)(key >> 32)};
}

static void add_launched(struct inclusive *inclusive, struct open_range range, int sign)
{
    gpu_time_add(&inclusive->rows[range.row], inclusive->accounts[range.thread].launched, sign);
}

static void close_ended(struct inclusive *inclusive, struct account *account, int64_t now)
{
    while (heap_is_due(&account->open, now)) {
        struct open_range range = range_of(heap_pop(&account->open));

        if (--*intmap_add(&inclusive->open_counts, key_of(range)) == 0) {
            intmap_remove(&inclusive->open_counts, key_of(range));
            add_launched(inclusive, range, +1);
        }
    }
}

static void drop_ended_fresh(struct account *account, int64_t now)
{
    size_t kept = 0;

    for (size_t i = 0; i < account->fresh_count; i++)
        if (account->fresh[i].end > now)
            account->fresh[kept++] = account->fresh[i];
    account->fresh_count = kept;
}

static struct account *account_of(struct inclusive *inclusive, uint32_t thread, uint32_t which)
{
    ALLOC_GROW(inclusive->accounts, inclusive->account_capacity, ((size_t)thread + 1) * ACCOUNTS);
    return &inclusive->accounts[thread * ACCOUNTS + which];
}

static void open_in(struct inclusive *inclusive, int64_t now, struct open_range range,
                    uint32_t which)
{
    struct account *account = account_of(inclusive, range.thread, which);

    range.thread = range.thread * ACCOUNTS + which;
    if (account->fresh_count == account->fresh_capacity) {
        drop_ended_fresh(account, now);
        /* At least half is now free, so the next pass is far enough off to pay for this one. */
        ALLOC_GROW(account->fresh, account->fresh_capacity, 2 * account->fresh_count + 8);
    }
    account->fresh[account->fresh_count++] = range;
}

void inclusive_open(struct inclusive *inclusive, int64_t now, struct open_range range,
                    bool may_enclose_backward)
{
    ALLOC_GROW(inclusive->rows, inclusive->row_capacity, range.row + 1);
    open_in(inclusive, now, range, OWN);
    if (may_enclose_backward)
        open_in(inclusive, now, range, LENT);
}

void inclusive_retract(struct inclusive *inclusive, uint32_t thread)
{
    account_of(inclusive, thread, OWN)->fresh_count = 0;
}

static void launch_in(struct inclusive *inclusive, struct account *account, int64_t now,
                      struct gpu_time work)
{
    close_ended(inclusive, account, now);
    drop_ended_fresh(account, now);
    while (account->fresh_count > 0) {
        struct open_range range = account->fresh[--account->fresh_count];

        heap_push(&account->open, (struct heap_item){range.end, key_of(range)});
        if (++*intmap_add(&inclusive->open_counts, key_of(range)) == 1)
            add_launched(inclusive, range, -1);
    }
    gpu_time_add(&account->launched, work, +1);
}

void inclusive_launch(struct inclusive *inclusive, int64_t now, uint32_t thread,
                      struct gpu_time work)
{
    launch_in(inclusive, account_of(inclusive, thread, OWN), now, work);
}

/* An autograd thread has only a few ranges open, so here they are visited. */
void inclusive_lend(struct inclusive *inclusive, int64_t now, uint32_t thread, uint32_t caller,
                    struct gpu_time work)
{
    launch_in(inclusive, account_of(inclusive, caller, LENT), now, work);
    inclusive->lent_count++;

    struct account *own = account_of(inclusive, thread, OWN);

    close_ended(inclusive, own, now);
    for (size_t i = 0; i < own->open.count; i++) {
        struct open_range twin = range_of(own->open.items[i].value);

        twin.thread = caller * ACCOUNTS + LENT;
        if (!intmap_find(&inclusive->open_counts, key_of(twin)))
            continue;
        ALLOC_GROW(inclusive->latest_lent, inclusive->latest_capacity, twin.row + 1);
        if (inclusive->latest_lent[twin.row] != inclusive->lent_count)
            gpu_time_add(&inclusive->rows[twin.row], work, -1);
        inclusive->latest_lent[twin.row] = inclusive->lent_count;
    }
}

void inclusive_add(struct inclusive *inclusive, uint32_t row, struct gpu_time work)
{
    ALLOC_GROW(inclusive->rows, inclusive->row_capacity, row + 1);
    gpu_time_add(&inclusive->rows[row], work, +1);
}

void inclusive_close_all(struct inclusive *inclusive)
{
    for (size_t i = 0; i < inclusive->account_capacity; i++)
        close_ended(inclusive, &inclusive->accounts[i], INT64_MAX);
}

void inclusive_free(struct inclusive *inclusive)
{
    for (size_t i = 0; i < inclusive->account_capacity; i++) {
        free(inclusive->accounts[i].fresh);
        heap_free(&inclusive->accounts[i].open);
    }
    free(inclusive->accounts);
    free(inclusive->rows);
    free(inclusive->latest_lent);
    intmap_free(&inclusive->open_counts);
}
