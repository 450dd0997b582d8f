#include "io/output.h"

#include <signal.h>

#include "io/input.h"
#include "scratch.h"

static struct output output;

static void begin_writing(const char *path)
{
    output_open(&output, path);
    output_write(&output, TEXT("new"));
    output_flush(&output);
}

static mode_t mode_of(const char *path)
{
    struct stat status;

    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

TEST(a_file_is_replaced_only_on_closing_and_keeps_its_mode)
{
    write_file("out", TEXT("old and longer"));
    chmod("out", 0604);
    begin_writing("out");
    assert_text_is(file_content("out"), "old and longer");
    output_close(&output);
    assert_text_is(file_content("out"), "new");
    assert_int_equal(mode_of("out") & 0777, 0604);
    assert_int_equal(count_files(), 1);
}

TEST(a_new_file_appears_on_closing_and_heeds_the_umask)
{
    umask(027);
    begin_writing("out");
    assert_int_equal(access("out", F_OK), -1);
    output_close(&output);
    assert_int_equal(mode_of("out") & 0777, 0640);
}

TEST(a_symbolic_link_is_followed)
{
    write_file("out", TEXT("old"));
    assert_int_equal(symlink("out", "link"), 0);
    begin_writing("link");
    output_close(&output);
    assert_true(S_ISLNK(mode_of("link")));
    assert_text_is(file_content("out"), "new");
}

TEST(a_fifo_is_written_directly)
{
    struct buffer received = {0};

    assert_int_equal(mkfifo("fifo", 0600), 0);

    int fd = open("fifo", O_RDONLY | O_NONBLOCK);

    begin_writing("fifo");
    output_close(&output);
    assert_text_is(read_all(fd, &received), "new");
    buffer_free(&received);
}

TEST(small_and_large_writes_keep_their_order)
{
    struct buffer content = {0};

    add_random_bytes(&content, 8 * OUTPUT_WRITE_SIZE);
    output_open(&output, "out");
    for (size_t done = 0, size; done < content.size; done += size) {
        size = random_below(random_below(20) ? 8000 : OUTPUT_WRITE_SIZE);
        size = size < content.size - done ? size : content.size - done;
        output_write(&output, (struct text){content.data + done, size});
    }
    output_close(&output);
    assert_text_equal(file_content("out"), buffer_text(&content));
    buffer_free(&content);
}

static void die_while_writing(void)
{
    begin_writing("out");
    die("giving up");
}

static void be_terminated_while_writing(void)
{
    signal(SIGTERM, SIG_DFL);
    begin_writing("out");
    raise(SIGTERM);
}

static void read_what_is_being_written(void)
{
    struct input input;

    begin_writing("out");
    input_open(&input, "./out");
}

TEST(a_failure_leaves_the_folder_as_it_was)
{
    write_file("out", TEXT("old"));
    assert_int_equal(run_in_child(be_terminated_while_writing).status, 128 + SIGTERM);
    assert_dies(die_while_writing, "giving up");
    assert_dies(read_what_is_being_written, "./out: is both input and output");
    assert_text_is(file_content("out"), "old");
    assert_int_equal(count_files(), 1);
}

/* By way of standard output, so that no fault here could replace the device. */
static void fill_the_disk(void)
{
    dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO);
    begin_writing("-");
}

static void write_in_a_missing_folder(void)
{
    begin_writing("missing/out");
}

TEST(write_errors_are_fatal)
{
    assert_dies(write_in_a_missing_folder, "missing/out: cannot write: no such file");
    assert_dies(fill_the_disk, "standard output: cannot write: no space left on device");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_file_is_replaced_only_on_closing_and_keeps_its_mode),
        IN_SCRATCH(a_new_file_appears_on_closing_and_heeds_the_umask),
        IN_SCRATCH(a_symbolic_link_is_followed),
        IN_SCRATCH(a_fifo_is_written_directly),
        IN_SCRATCH(small_and_large_writes_keep_their_order),
        IN_SCRATCH(a_failure_leaves_the_folder_as_it_was),
        IN_SCRATCH(write_errors_are_fatal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
