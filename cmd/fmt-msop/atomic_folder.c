#include "atomic_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "io/input.h"
#include "own_files.h"

enum { HEAD_SIZE = 64 << 10 };

enum action { MADE_FOLDER, DRAFTED, AWAITED_LOCK, LOCKED, SET_ASIDE, PUBLISHED };

/* `hidden` is where the file lies while it is not at `path`. */
struct step {
    enum action action;
    char *path, *hidden;
};

/* It changes only while signals are held off, since their handler walks it. */
static struct {
    struct step *steps;
    size_t count, capacity;
} journal;

static const char *root;
static char *hidden_folder;
static int lock_fd;

static sigset_t hold_signals(void)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static void release_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static void undo(void)
{
    hold_signals();
    while (journal.count > 0) {
        const struct step *step = &journal.steps[--journal.count];

        if (step->action == MADE_FOLDER)
            rmdir(step->path);
        else if (step->action == SET_ASIDE)
            (void)rename(step->hidden, step->path);
        else if (step->action != AWAITED_LOCK)
            unlink(step->action == DRAFTED ? step->hidden : step->path);
    }
}

/* Call it before the action, since it can run out of memory. It owns `hidden`, if there is one. */
static const struct step *remember(enum action action, const char *path, char *hidden)
{
    ALLOC_GROW(journal.steps, journal.capacity, journal.count + 1);

    struct step *step = &journal.steps[journal.count];

    step->action = action;
    step->path = alloc_string(path);
    step->hidden = hidden;
    journal.count++;
    return step;
}

static void forget_last(void)
{
    free(journal.steps[--journal.count].path);
}

static char *next_hidden_path(void)
{
    return alloc_printf("%s/%zu", hidden_folder, journal.count);
}

/* Makes each missing folder that a slash in `path` ends, from the byte at `start` on. */
static void make_parents(char *path, size_t start)
{
    for (char *slash = path + start; (slash = strchr(slash, '/')); *slash++ = '/') {
        struct stat status;

        *slash = '\0';
        remember(MADE_FOLDER, path, NULL);
        if (mkdir(path, 0777) == 0) /* Tried first, since a job beside this one may make it too. */
            continue;

        int cause = errno;

        forget_last();
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
            die("%s: cannot make this folder (%s); choose another --output", path, strerror(cause));
    }
}

char *folder_path_of(const char *name)
{
    return alloc_printf("%s%s%s", root, text_ends(text_of(root), TEXT("/")) ? "" : "/", name);
}

void folder_open(const char *path)
{
    sigset_t before = hold_signals();

    root = path;
    error_add_cleanup(undo);
    hidden_folder = folder_path_of(".profpipe-XXXXXX");
    make_parents(hidden_folder, 1);

    char *remembered = remember(MADE_FOLDER, hidden_folder, NULL)->path;

    if (!mkdtemp(remembered))
        die_errno("%s: cannot write", root);
    memcpy(hidden_folder, remembered, strlen(remembered) + 1);
    release_signals(&before);
}

void folder_draft(const char *name, struct output *output)
{
    sigset_t before = hold_signals();
    char *path = folder_path_of(name);
    const struct step *step = remember(DRAFTED, path, next_hidden_path());
    int fd = open(step->hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (fd < 0)
        die_errno("%s: cannot write", path);
    *output = (struct output){.name = step->path, .fd = fd};
    free(path);
    release_signals(&before);
}

int64_t folder_finish(struct output *output)
{
    struct stat status;

    output_flush(output);
    if (fstat(output->fd, &status) != 0)
        die_errno("%s: cannot write", output->name);
    output_close(output);
    return status.st_size;
}

/* The holder removes the file before unlocking, so a lock counts only if the file still exists. */
static bool try_lock(const char *path)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    struct stat held, named;

    lock_fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (lock_fd < 0 || fcntl(lock_fd, F_SETLKW, &whole) != 0 || fstat(lock_fd, &held) != 0)
        die("%s: cannot lock (%s); choose another --output", path, strerror(errno));
    if (stat(path, &named) == 0 && named.st_dev == held.st_dev && named.st_ino == held.st_ino)
        return true;
    close(lock_fd);
    return false;
}

/* Signals stay open while it waits, and must not remove a lock that another run holds. */
static void lock(void)
{
    sigset_t before = hold_signals();
    char *path = folder_path_of(".profpipe-lock");

    remember(AWAITED_LOCK, path, NULL);
    release_signals(&before);
    while (!try_lock(path))
        continue;
    before = hold_signals();
    journal.steps[journal.count - 1].action = LOCKED;
    release_signals(&before);
    free(path);
}

static bool is_own(const char *path)
{
    struct stat status;
    struct input input;

    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, R_OK) != 0)
        return false;
    input_open(&input, path);

    bool found = is_report_file(text_of(path), input_peek(&input, HEAD_SIZE));

    input_close(&input);
    return found;
}

void folder_claim(void)
{
    lock();
    for (const struct step *step = journal.steps; step < journal.steps + journal.count; step++) {
        struct stat status;

        if (step->action == DRAFTED && lstat(step->path, &status) == 0 && !is_own(step->path))
            die("%s: cannot replace what an earlier report did not write; move it, or choose "
                "another --output",
                step->path);
    }
}

static void set_aside(const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0)
        return;

    const struct step *step = remember(SET_ASIDE, path, next_hidden_path());

    if (rename(path, step->hidden) != 0)
        die_errno("%s: cannot replace", path);
}

void folder_remove(const char *name)
{
    sigset_t before = hold_signals();
    char *path = folder_path_of(name);

    if (is_own(path))
        set_aside(path);
    free(path);
    release_signals(&before);
}

void folder_publish(void)
{
    sigset_t before = hold_signals();

    for (size_t i = 0, count = journal.count; i < count; i++) {
        struct step draft = journal.steps[i]; /* A copy, since the journal may move. */

        if (draft.action != DRAFTED)
            continue;
        make_parents(draft.path, strlen(root) + 1);
        set_aside(draft.path);
        remember(PUBLISHED, draft.path, NULL);
        if (rename(draft.hidden, draft.path) != 0)
            die_errno("%s: cannot replace", draft.path);
    }
    release_signals(&before);
}

static void remove_empty_parents(char *path)
{
    for (char *slash; (slash = strrchr(path, '/')) && slash > path + strlen(root);) {
        *slash = '\0';
        if (rmdir(path) != 0)
            break;
    }
}

void folder_commit(void)
{
    sigset_t before = hold_signals();

    while (journal.count > 0) {
        struct step *step = &journal.steps[--journal.count];

        if (step->action == SET_ASIDE) {
            unlink(step->hidden);
            remove_empty_parents(step->path);
        } else if (step->action == LOCKED) {
            unlink(step->path);
            close(lock_fd);
        }
        free(step->path);
        free(step->hidden);
    }
    rmdir(hidden_folder);
    free(hidden_folder);
    free(journal.steps);
    release_signals(&before);
}
