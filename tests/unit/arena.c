#include "base/arena.h"

#include "testing.h"

TEST(allocations_are_zeroed_aligned_and_apart)
{
    static const char zeros[2 << 20];
    static struct text pieces[3000];
    struct arena arena = {0};

    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        size_t size = i % 1000 == 500 ? sizeof zeros : random_below(100);
        char *piece = arena_alloc(&arena, size);

        assert_int_equal((uintptr_t)piece % 8, 0);
        assert_int_equal(memcmp(piece, zeros, size), 0);
        pieces[i] = (struct text){memset(piece, (int)(i % 100), size), size};
        arena_copy(&arena, (struct text){zeros, random_below(8)});
    }
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        for (size_t at = 0; at < pieces[i].size; at += 1 + at / 100)
            assert_int_equal(pieces[i].data[at], i % 100);
    arena_free(&arena);
}

TEST(a_copy_ends_in_a_nul)
{
    struct arena arena = {0};

    assert_string_equal(arena_copy(&arena, (struct text){"abcdef", 3}).data, "abc");
    assert_string_equal(arena_copy(&arena, (struct text){0}).data, "");
    assert_text_equal(arena_copy(&arena, TEXT("a\0b")), TEXT("a\0b"));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_zeroed_aligned_and_apart),
        cmocka_unit_test(a_copy_ends_in_a_nul),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
