/* For tests that touch files or end the process: an empty folder each, and a child to run in. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include <dirent.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "io/output.h"
#include "io/temporary.h"
#include "testing.h"

/* Lists a test that runs in a new folder, which is also its TMPDIR. */
#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

/* Counts the files in the current folder, and may remove them. */
static inline size_t visit_files(bool removing)
{
    DIR *folder = opendir(".");
    size_t count = 0;

    if (!folder)
        die_errno("cannot list the scratch folder");
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        count++;
        if (removing)
            unlink(entry->d_name);
    }
    closedir(folder);
    return count;
}

static inline size_t count_files(void)
{
    return visit_files(false);
}

static inline int enter_scratch(void **state)
{
    static char *parent;

    if (!parent && !(parent = realpath(temporary_folder(), NULL)))
        die_errno("%s", temporary_folder());

    char *path = alloc_printf("%s/profpipe-test-XXXXXX", parent);

    if (!mkdtemp(path) || chdir(path) != 0 || setenv("TMPDIR", path, 1) != 0)
        die_errno("%s", path);
    *state = path;
    return 0;
}

static inline int leave_scratch(void **state)
{
    visit_files(true);

    int failed = chdir("..") || rmdir(*state);

    free(*state);
    return failed;
}

static inline void write_file(const char *path, struct text content)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);

    assert_true(output_write_all(fd, content));
    close(fd);
}

/* Reads to the end, in place of what `out` held, and closes `fd`. */
static inline struct text read_all(int fd, struct buffer *out)
{
    ssize_t got;

    out->size = 0;
    while ((got = read(fd, buffer_reserve(out, BUFSIZ), BUFSIZ)) > 0)
        out->size += (size_t)got;
    assert_int_equal(got, 0);
    close(fd);
    return buffer_text(out);
}

/* Valid until the next call. */
static inline struct text file_content(const char *path)
{
    static struct buffer content;

    return read_all(open(path, O_RDONLY), &content);
}

struct outcome {
    int status;         /* as a shell gives it: 128 and up for a signal */
    struct text output; /* standard output and error together; valid until the next run */
};

static inline struct outcome run_in_child(void (*action)(void))
{
    static struct buffer output;
    int ends[2], status;

    assert_int_equal(pipe(ends), 0);
    fflush(NULL);

    pid_t child = fork();

    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1); /* Or a failing child would run the other tests. */
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        action();
        _exit(EXIT_FINE);
    }
    close(ends[1]);
    read_all(ends[0], &output);
    assert_int_equal(waitpid(child, &status, 0), child);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            buffer_text(&output)};
}

/* The action must exit 2, having printed one line that holds `phrase`. */
#define assert_dies(action, phrase) check_death(action, phrase, __FILE__, __LINE__)

static inline void check_death(void (*action)(void), const char *phrase, const char *file, int line)
{
    struct outcome outcome = run_in_child(action);

    if (outcome.status == EXIT_TROUBLE && text_find(outcome.output, text_of(phrase)) &&
        text_find(outcome.output, TEXT("\n")) == text_end(outcome.output) - 1)
        return;
    print_error("expected '%s', got status %d and: %.*s\n", phrase, outcome.status,
                TEXT_ARGS(outcome.output));
    _fail(file, line);
}

#endif
