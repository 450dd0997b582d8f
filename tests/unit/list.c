#include "cli/list.h"

#include "testing.h"

TEST(commas_separate_outside_brackets)
{
    static const struct {
        const char *given, *items[4];
    } cases[] = {
        {""},
        {" , ,"},
        {" a , b c,,d,", {"a", "b c", "d"}},
        {"f(int, v<a, b>), x[1,2]", {"f(int, v<a, b>)", "x[1,2]"}},
        {"a\\,b,c\\d,e\\", {"a,b", "c\\d", "e\\"}},
        {"a->b,c", {"a->b", "c"}},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct list list = {0};
        size_t count = 0;

        while (cases[i].items[count])
            count++;
        list_add_split(&list, cases[i].given);
        assert_int_equal(list.count, count);
        for (size_t item = 0; item < count; item++)
            assert_string_equal(list.items[item], cases[i].items[item]);
        list_free(&list);
    }
}

TEST(items_are_found_whole_and_joined_in_order)
{
    struct list list = {0};
    struct buffer joined = {0};

    list_add_split(&list, "one,two,three,four");
    list_add(&list, "two");
    assert_int_equal(list_index(&list, TEXT("two")), 1);
    assert_false(list_has(&list, TEXT("tw")));
    list_join(&list, &joined);
    assert_text_is(buffer_text(&joined), "one, two, three, four, two");
    buffer_free(&joined);
    list_free(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commas_separate_outside_brackets),
        cmocka_unit_test(items_are_found_whole_and_joined_in_order),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
