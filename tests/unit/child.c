#include "run/child.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "scratch.h"

static void say_whether_any_is_left(void)
{
    bool is_left = waitpid(-1, NULL, WNOHANG) >= 0 || errno != ECHILD;

    output_write_all(STDOUT_FILENO, is_left ? TEXT("a child is left\n") : TEXT("none is left\n"));
}

static pid_t start_script(const char *script)
{
    error_add_cleanup(say_whether_any_is_left); /* The first to be added runs last. */
    return child_start_tied("/bin/sh", (const char *[]){"sh", "-c", script, NULL},
                            (struct child_streams){0}, SIGTERM);
}

static void assert_ends(void (*action)(void), int status, const char *output)
{
    struct outcome outcome = run_in_child(action);

    assert_text_is(outcome.output, output);
    assert_int_equal(outcome.status, status);
}

static void interrupt(void)
{
    raise(SIGUSR1);
}

static void be_interrupted_within_fork(void)
{
    pthread_atfork(NULL, interrupt, NULL);
    start_script("exec sleep 60");
}

TEST(a_signal_that_comes_as_a_child_starts_stops_it)
{
    assert_ends(be_interrupted_within_fork, 128 + SIGUSR1, "none is left\n");
}

static void fail_with_a_suspended_child(void)
{
    siginfo_t news;

    waitid(P_PID, (id_t)start_script("kill -STOP $$; exec sleep 60"), &news, WSTOPPED | WNOWAIT);
    die("trouble");
}

TEST(a_failure_stops_a_suspended_child)
{
    assert_ends(fail_with_a_suspended_child, EXIT_TROUBLE, "none is left\nprofpipe: trouble\n");
}

static void signal_a_running_child(void)
{
    struct child_pipe ready = child_pipe(), go = child_pipe();
    const char *script = "trap 'echo continued >&2' CONT; trap '' USR1; echo; read -r line";
    pid_t pid = child_start("/bin/sh", (const char *[]){"sh", "-c", script, NULL},
                            (struct child_streams){.in = go.read_end, .out = ready.write_end});

    assert_int_equal(read(ready.read_end, &(char){0}, 1), 1);
    assert_true(child_signal(pid, SIGUSR1));
    close(go.write_end);
    child_wait(pid);
}

TEST(a_child_that_is_running_gets_no_sigcont)
{
    assert_ends(signal_a_running_child, EXIT_FINE, "");
}

static void fail_with_sigterm_ignored(void)
{
    signal(SIGTERM, SIG_IGN);
    start_script("sleep 20 >&- 2>&-; echo outlived");
    die("trouble");
}

TEST(a_failure_stops_a_child_that_would_ignore_its_signal)
{
    assert_ends(fail_with_sigterm_ignored, EXIT_TROUBLE, "none is left\nprofpipe: trouble\n");
}

static void start_many_in_turn(void)
{
    for (int i = 0; i < 10; i++)
        assert_int_equal(child_wait(start_script("exit 7")).status, 7);
}

TEST(a_child_that_has_ended_is_no_longer_tied)
{
    assert_ends(start_many_in_turn, EXIT_FINE, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_that_comes_as_a_child_starts_stops_it),
        cmocka_unit_test(a_failure_stops_a_suspended_child),
        cmocka_unit_test(a_child_that_is_running_gets_no_sigcont),
        cmocka_unit_test(a_failure_stops_a_child_that_would_ignore_its_signal),
        cmocka_unit_test(a_child_that_has_ended_is_no_longer_tied),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
