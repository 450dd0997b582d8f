#include "base/intmap.h"

#include "testing.h"

enum { MOST_KEYS = 2000 };

static void compare_with_an_array(size_t key_count)
{
    uint64_t keys[MOST_KEYS] = {0, UINT64_MAX};
    int64_t values[MOST_KEYS] = {0}; /* 0 is absent */
    struct intmap map = {0};
    size_t count = 0;

    for (size_t i = 2; i < key_count; i++)
        keys[i] = i % 2 ? random_bits() : (uint64_t)i << 32;
    for (size_t step = 0; step < 50 * key_count; step++) {
        size_t i = random_below(key_count);
        const int64_t *found = intmap_find(&map, keys[i]);

        assert_int_equal(found ? *found : -1, values[i] ? values[i] : -1);
        if (random_below(3) == 0) {
            intmap_remove(&map, keys[i]);
            count -= values[i] != 0;
            values[i] = 0;
        } else {
            count += values[i]++ == 0;
            ++*intmap_add(&map, keys[i]);
        }
        assert_int_equal(map.count, count);
    }
    intmap_free(&map);
}

TEST(small_maps_whose_probes_wrap_match_an_array)
{
    for (int trial = 0; trial < 100; trial++)
        compare_with_an_array(32);
}

TEST(a_growing_map_matches_an_array)
{
    compare_with_an_array(MOST_KEYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_maps_whose_probes_wrap_match_an_array),
        cmocka_unit_test(a_growing_map_matches_an_array),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
