#include "base/intern.h"

#include "testing.h"

enum { SCOPES = 3, NAMES = 3000 };

TEST(ids_count_up_in_order_of_first_appearance)
{
    static uint32_t ids[SCOPES][NAMES];
    struct intern set = {0};
    uint32_t count = 0;

    memset(ids, 0xff, sizeof ids); /* INTERN_NONE */
    for (int trial = 0; trial < 30000; trial++) {
        uint32_t scope = (uint32_t)random_below(SCOPES);
        int number = (int)random_below(NAMES);
        uint32_t *id = &ids[scope][number];
        char name[64];

        snprintf(name, sizeof name, "%*d", number % 40, number);
        assert_int_equal(intern_find(&set, scope, text_of(name)), *id);
        if (*id == INTERN_NONE)
            *id = count++;
        assert_int_equal(intern_add(&set, scope, text_of(name)), *id);
        assert_string_equal(intern_text(&set, *id).data, name);
        assert_int_equal(intern_scope(&set, *id), scope);
    }
    assert_int_equal(set.count, count);
    intern_free(&set);
}

TEST(runs_of_nuls_differ_by_length)
{
    static const char nuls[20];
    struct intern set = {0};

    for (size_t i = 0; i < 2 * sizeof nuls; i++)
        assert_int_equal(intern_add(&set, 0, (struct text){nuls, i % sizeof nuls}),
                         i % sizeof nuls);
    intern_free(&set);
}

TEST(a_cache_is_emptied_at_either_limit)
{
    struct intern set = {0};

    intern_add(&set, 0, TEXT("a"));
    intern_forget_if_full(&set, 2, SIZE_MAX);
    assert_int_equal(intern_add(&set, 0, TEXT("b")), 1);
    intern_forget_if_full(&set, 2, SIZE_MAX);
    assert_int_equal(intern_add(&set, 0, TEXT("c")), 0);
    intern_forget_if_full(&set, SIZE_MAX, 1);
    assert_int_equal(intern_find(&set, 0, TEXT("c")), INTERN_NONE);
    intern_free(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_count_up_in_order_of_first_appearance),
        cmocka_unit_test(runs_of_nuls_differ_by_length),
        cmocka_unit_test(a_cache_is_emptied_at_either_limit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
