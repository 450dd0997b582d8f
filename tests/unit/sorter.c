#include "io/sorter.h"

#include "items.h"
#include "scratch.h"

/* With no budget, this many items make over 64 runs, which take three rounds to merge. */
enum { COUNT = 10000, LARGER_THAN_A_BLOCK = 70000 };

struct entry {
    struct sort_key key;
    size_t arrival;
    struct text item;
};

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;

    if (a->key.major != b->key.major)
        return a->key.major < b->key.major ? -1 : 1;
    if (a->key.minor != b->key.minor)
        return a->key.minor < b->key.minor ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static void check_budget(size_t memory, const struct entry *given, const struct entry *expected,
                         size_t count)
{
    struct sorter *sorter = sorter_new(memory);
    size_t seen = 0;

    for (size_t i = 0; i < count; i++)
        fill_room(sorter_add(sorter, given[i].key, given[i].item.size), given[i].item);
    assert_int_equal(sorter_count(sorter), count);
    for (const struct sorted_item *item; seen < count && (item = sorter_next(sorter)); seen++) {
        assert_memory_equal(&item->key, &expected[seen].key, sizeof item->key);
        assert_text_equal(sorted_text(item), expected[seen].item);
    }
    assert_int_equal(seen, count);
    assert_null(sorter_next(sorter));
    assert_null(sorter_next(sorter));
    assert_int_equal(count_files(), 0);
    sorter_free(sorter);
}

static void check_against_qsort(struct sort_key (*key_at)(int64_t), size_t count)
{
    static const size_t budgets[] = {0, 20 << 10, 200 << 10, 1 << 20, 256 << 20};
    static struct entry given[COUNT], expected[COUNT];

    for (size_t i = 0; i < count; i++)
        given[i] = expected[i] =
            (struct entry){key_at((int64_t)i), i, random_item(LARGER_THAN_A_BLOCK)};
    qsort(expected, count, sizeof *expected, compare_entries);
    for (size_t i = 0; i < COUNT_OF(budgets); i++)
        check_budget(budgets[i], given, expected, count);
}

static struct sort_key rising(int64_t i)
{
    return (struct sort_key){i / 3, i % 3};
}

static struct sort_key falling(int64_t i)
{
    return (struct sort_key){-i / 3, 0};
}

static struct sort_key equal(int64_t i __attribute__((unused)))
{
    return (struct sort_key){7, 7};
}

static struct sort_key scattered(int64_t i)
{
    return (struct sort_key){random_int(), i % 2 ? INT64_MIN : INT64_MAX};
}

TEST(sorted_keys)
{
    check_against_qsort(rising, COUNT);
}

TEST(reversed_keys)
{
    check_against_qsort(falling, COUNT);
}

TEST(equal_keys)
{
    check_against_qsort(equal, COUNT);
}

TEST(random_keys)
{
    check_against_qsort(scattered, COUNT);
}

TEST(few_items_or_none)
{
    for (size_t count = 0; count < 1000; count += 1 + count / 2)
        check_against_qsort(scattered, count);
}

/* Stops reading early, which must leak nothing. */
static void sort_100_kilobytes(size_t memory)
{
    struct sorter *sorter = sorter_new(memory);

    for (int64_t i = 0; i < 100; i++)
        memset(sorter_add(sorter, falling(i), 1000), 0, 1000);
    assert_non_null(sorter_next(sorter));
    sorter_free(sorter);
}

static void exceed_the_budget(void)
{
    sort_100_kilobytes(50000);
}

TEST(the_disk_is_used_only_beyond_the_budget)
{
    exceed_the_budget();
    setenv("TMPDIR", "missing", 1);
    sort_100_kilobytes(200000);
    assert_dies(exceed_the_budget, "missing: cannot create a temporary file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(sorted_keys),       IN_SCRATCH(reversed_keys),
        IN_SCRATCH(equal_keys),        IN_SCRATCH(random_keys),
        IN_SCRATCH(few_items_or_none), IN_SCRATCH(the_disk_is_used_only_beyond_the_budget),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
