#include "io/spool.h"

#include "items.h"
#include "scratch.h"

enum { COUNT = 4000, LARGER_THAN_A_READ = 300000 };

static const size_t budgets[] = {0, 100, 20 << 10, 400 << 10, 256 << 20};

static void check_replay(struct spool *spool, const struct text *items, size_t count)
{
    size_t seen = 0;

    spool_rewind(spool);
    for (const struct spool_item *item; seen < count && (item = spool_next(spool)); seen++)
        assert_text_equal(((struct text){item->bytes, item->size}), items[seen]);
    assert_int_equal(seen, count);
}

static void check_every_budget(size_t count)
{
    static struct text items[COUNT];

    for (size_t i = 0; i < count; i++)
        items[i] = random_item(LARGER_THAN_A_READ);
    for (size_t budget = 0; budget < COUNT_OF(budgets); budget++) {
        struct spool spool;

        spool_init(&spool, budgets[budget]);
        for (size_t i = 0; i < count; i++)
            fill_room(spool_add(&spool, items[i].size), items[i]);
        check_replay(&spool, items, count / 2);
        for (int replay = 0; replay < 2; replay++) {
            check_replay(&spool, items, count);
            assert_null(spool_next(&spool));
        }
        assert_int_equal(count_files(), 0);
        spool_free(&spool);
    }
}

TEST(each_replay_gives_the_same_items_whatever_the_budget)
{
    check_every_budget(COUNT);
}

TEST(few_items_or_none)
{
    for (size_t count = 0; count < 8; count++)
        check_every_budget(count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(each_replay_gives_the_same_items_whatever_the_budget),
        IN_SCRATCH(few_items_or_none),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
