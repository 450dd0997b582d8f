#include "atomic_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"
#include "io/input.h"
#include "own_files.h"

enum { HEAD_SIZE = 64 << 10 };

enum action { MADE_FOLDER, DRAFTED, AWAITED_LOCK, LOCKED, SET_ASIDE, PUBLISHED };

/* `hidden` is where the file lies while it is not at `path`. */
struct step {
    enum action action;
    char *path;
    const char *hidden;
};

/* It changes only while signals are held off, since their handler walks it. */
static struct {
    struct step *steps;
    size_t count, capacity;
} journal;

static const char *root, *hidden_folder;
static struct arena paths;
static sigset_t usual_signals;
static int lock_fd;

static void hold_signals(void)
{
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual_signals);
}

static void release_signals(void)
{
    pthread_sigmask(SIG_SETMASK, &usual_signals, NULL);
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

/* Call it before the action, since it can run out of memory. */
static const struct step *remember(enum action action, const char *path, const char *hidden)
{
    char *copy = memcpy(arena_alloc(&paths, strlen(path) + 1), path, strlen(path) + 1);

    ALLOC_GROW(journal.steps, journal.capacity, journal.count + 1);
    journal.steps[journal.count] = (struct step){action, copy, hidden};
    return &journal.steps[journal.count++];
}

static const char *next_hidden_path(void)
{
    return arena_printf(&paths, "%s/%zu", hidden_folder, journal.count);
}

/* Makes each missing folder that a slash in `path` ends, from the byte at `start` on. */
static void make_parents(const char *path, size_t start)
{
    for (const char *slash = path + start; (slash = strchr(slash, '/')); slash++) {
        char *parent = remember(MADE_FOLDER, path, NULL)->path;
        struct stat status;

        parent[slash - path] = '\0';
        /* Tried first, since a job beside this one may make it too. */
        if (mkdir(parent, 0777) == 0)
            continue;

        int cause = errno;

        journal.count--;
        if (stat(parent, &status) != 0 || !S_ISDIR(status.st_mode))
            die("%s: cannot make this folder (%s); choose another --output", parent,
                strerror(cause));
    }
}

const char *folder_path_of(const char *name)
{
    return arena_printf(&paths, "%s%s%s", root, text_ends(text_of(root), TEXT("/")) ? "" : "/",
                        name);
}

void folder_open(const char *path)
{
    hold_signals();
    root = path;
    error_add_cleanup(undo);
    hidden_folder = folder_path_of(".profpipe-XXXXXX");
    make_parents(hidden_folder, 1);
    hidden_folder = mkdtemp(remember(MADE_FOLDER, hidden_folder, NULL)->path);
    if (!hidden_folder)
        die_errno("%s: cannot write", root);
    release_signals();
}

void folder_draft(const char *name, struct output *output)
{
    hold_signals();

    const struct step *step = remember(DRAFTED, folder_path_of(name), next_hidden_path());
    int fd = open(step->hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (fd < 0)
        die_errno("%s: cannot write", step->path);
    *output = (struct output){.name = step->path, .fd = fd};
    release_signals();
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
    const char *path = folder_path_of(".profpipe-lock");

    hold_signals();
    remember(AWAITED_LOCK, path, NULL);
    release_signals();
    while (!try_lock(path))
        continue;
    hold_signals();
    journal.steps[journal.count - 1].action = LOCKED;
    release_signals();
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
    const char *path = folder_path_of(name);

    hold_signals();
    if (is_own(path))
        set_aside(path);
    release_signals();
}

void folder_publish(void)
{
    hold_signals();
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
    release_signals();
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
    hold_signals();
    while (journal.count > 0) {
        struct step *step = &journal.steps[--journal.count];

        if (step->action == SET_ASIDE) {
            unlink(step->hidden);
            remove_empty_parents(step->path);
        } else if (step->action == LOCKED) {
            unlink(step->path);
            close(lock_fd);
        }
    }
    rmdir(hidden_folder);
    release_signals();
}
