#include "io/pipe_ring.h"

#include <fcntl.h>
#include <sys/wait.h>

#include "io/write_all.h"
#include "testing.h"

enum { SET_PIPE_SIZE = 1031 }; /* F_SETPIPE_SZ, which is declared only under _GNU_SOURCE */

static _Noreturn void send_and_exit(int fd, struct text rest)
{
    struct pipe_ring ring = {0};

    while (rest.size) {
        struct text some = {rest.data, size_min(rest.size, 1 + random_below(200000))};

        if (!output_write_all(fd, pipe_ring_send(&ring, fd, some)))
            _exit(1);
        rest = text_after(rest, some.size);
    }
    pipe_ring_free(&ring);
    _exit(0);
}

/* The reader takes little at a time, so the pipe stays full, and the ring goes before the end. */
static void send_through_pipe_of(int pipe_size)
{
    struct buffer all = {0}, received = {0};
    int ends[2], status;

    add_random_bytes(&all, 8 << 20);
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[1], SET_PIPE_SIZE, pipe_size);

    pid_t sender = fork();

    if (sender == 0)
        send_and_exit(ends[1], buffer_text(&all));
    close(ends[1]);
    for (ssize_t size; (size = read(ends[0], buffer_reserve(&received, 300), 300)) > 0;)
        received.size += (size_t)size;
    assert_int_equal(waitpid(sender, &status, 0), sender);
    assert_int_equal(status, 0);
    assert_text_equal(buffer_text(&received), buffer_text(&all));
    close(ends[0]);
    buffer_free(&all);
    buffer_free(&received);
}

TEST(bytes_arrive_unchanged_whatever_the_pipe_holds)
{
    send_through_pipe_of(8 << 10);
    send_through_pipe_of(256 << 10);
    send_through_pipe_of(1 << 20);
}

TEST(what_is_no_pipe_is_left_to_the_caller)
{
    struct pipe_ring ring = {0};
    FILE *file = tmpfile();

    assert_non_null(file);
    assert_text_is(pipe_ring_send(&ring, fileno(file), TEXT("line\n")), "line\n");
    pipe_ring_free(&ring);
    fclose(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_arrive_unchanged_whatever_the_pipe_holds),
        cmocka_unit_test(what_is_no_pipe_is_left_to_the_caller),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
