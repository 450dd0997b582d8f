#include "io/input.h"

#include <sched.h>
#include <sys/ioctl.h>

#include "gzip.h"
#include "scratch.h"

static struct buffer content, packed;

static struct text random_content(size_t size)
{
    content.size = packed.size = 0;
    add_random_bytes(&content, size / 2);
    add_repeated(&content, "x", size - size / 2);
    return buffer_text(&content);
}

/* Consumes in uneven steps, and closes. Valid until the next call. */
static struct text drain(struct input *input)
{
    static const char zeros[INPUT_PADDING];
    static struct buffer seen;

    seen.size = 0;
    do {
        struct text window = input_window(input);

        assert_memory_equal(text_end(window), zeros, sizeof zeros);
        assert_int_equal(input->offset, seen.size);
        window.size = random_below(2) ? random_below(window.size + 1) : 0;
        buffer_add(&seen, window);
        input_consume(input, window.size);
    } while (input_fill(input));
    assert_memory_equal(text_end(input_window(input)), zeros, sizeof zeros);
    buffer_add(&seen, input_window(input));
    input_close(input);
    return buffer_text(&seen);
}

static struct text read_path(const char *path)
{
    struct input input;

    input_open(&input, path);
    return drain(&input);
}

static void read_data(void)
{
    read_path("data");
}

TEST(gzip_is_known_by_content_at_any_size)
{
    static const size_t sizes[] = {0, 1, 2, 131071, 131072, 131073, 700000};

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct text expected = random_content(sizes[i]);

        add_gzip_member(&packed, expected, GZIP_FAST);
        write_file("plain.gz", expected);
        write_file("packed.json", buffer_text(&packed));
        assert_text_equal(read_path("plain.gz"), expected);
        assert_text_equal(read_path("packed.json"), expected);
    }
}

static void make_members(size_t padding)
{
    packed.size = 0;
    add_gzip_member(&packed, TEXT("one "), GZIP_FAST);
    add_gzip_member(&packed, TEXT(""), GZIP_FAST);
    add_gzip_member(&packed, TEXT("two"), GZIP_STORED);
    while (padding-- > 0)
        buffer_add_char(&packed, '\0');
}

TEST(members_are_joined_and_zero_padding_is_ignored)
{
    make_members(300000);
    write_file("data", buffer_text(&packed));
    assert_text_is(read_path("data"), "one two");
}

/* Writes each byte only when the one before has been read. */
static void drip(int ends[2], struct text text)
{
    for (size_t i = 0; i < text.size; i++) {
        int unread;

        output_write_all(ends[1], (struct text){text.data + i, 1});
        while (ioctl(ends[0], FIONREAD, &unread) == 0 && unread > 0)
            sched_yield();
    }
}

TEST(bytes_may_arrive_one_at_a_time)
{
    int ends[2];

    make_members(3);
    assert_int_equal(pipe(ends), 0);

    pid_t child = fork();

    if (child == 0) {
        alarm(60); /* In case the reader fails and never comes back. */
        drip(ends, buffer_text(&packed));
        _exit(EXIT_FINE);
    }
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
    assert_text_is(read_path("-"), "one two");
    waitpid(child, NULL, 0);
}

TEST(a_cut_at_any_byte_is_fatal_or_reported)
{
    packed.size = 0;
    add_gzip_member(&packed, TEXT("some text"), GZIP_FAST);
    for (size_t size = 2; size < packed.size; size++) {
        struct input input;
        char phrase[100];

        write_file("data", (struct text){packed.data, size});
        snprintf(phrase, sizeof phrase, "data: byte %zu: the gzip data is cut short", size);
        assert_dies(read_data, phrase);
        input_open(&input, "data");
        input.tolerate_cut = true;
        assert_true(text_starts(TEXT("some text"), drain(&input)));
        assert_true(input.cut);
    }
}

TEST(damage_and_trailing_junk_are_fatal)
{
    make_members(0);
    packed.data[packed.size - GZIP_TRAILER_SIZE - 1] ^= 1;
    write_file("data", buffer_text(&packed));
    assert_dies(read_data, "the gzip data is damaged");

    make_members(5);
    buffer_add_string(&packed, "junk");
    write_file("data", buffer_text(&packed));
    assert_dies(read_data, "the gzip data is damaged");
}

static void read_folder(void)
{
    read_path(".");
}

TEST(what_cannot_be_read_is_named)
{
    assert_dies(read_data, "data: cannot open: no such file");
    assert_dies(read_folder, ".: is a folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(gzip_is_known_by_content_at_any_size),
        IN_SCRATCH(members_are_joined_and_zero_padding_is_ignored),
        IN_SCRATCH(bytes_may_arrive_one_at_a_time),
        IN_SCRATCH(a_cut_at_any_byte_is_fatal_or_reported),
        IN_SCRATCH(damage_and_trailing_junk_are_fatal),
        IN_SCRATCH(what_cannot_be_read_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
