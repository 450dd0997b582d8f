#include "stream/consent.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "testing.h"

/* A process does not see its own locks, so a child asks. */
static bool another_sees_consent(int fd)
{
    int status;
    pid_t child = fork();

    if (child == 0)
        _exit(consent_is_given(fd));
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void the_reader_of_a_pipe_consents(void **state)
{
    int ends[2];

    (void)state;
    assert_int_equal(pipe(ends), 0);
    assert_false(another_sees_consent(ends[1]));
    consent_give(ends[0]);
    assert_true(another_sees_consent(ends[1]));
    close(ends[0]);
    assert_false(another_sees_consent(ends[1]));
    close(ends[1]);
}

/* What is written to a terminal goes to its screen, and not to the program that reads it. */
static void the_reader_of_a_terminal_does_not(void **state)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);

    (void)state;
    assert_true(terminal >= 0);
    consent_give(terminal);
    assert_false(another_sees_consent(terminal));
    close(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reader_of_a_pipe_consents),
        cmocka_unit_test(the_reader_of_a_terminal_does_not),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
