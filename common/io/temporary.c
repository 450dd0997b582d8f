#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "io/write_all.h"

enum { LIVE_LIMIT = 64, NAME_ATTEMPTS = 100 };

/* Atomic, since a signal handler reads them and any thread may claim one. */
static _Atomic(char *) live[LIVE_LIMIT];

/* A lock that a signal handler can take. Its holder has signals held off. */
static atomic_bool is_creating;

static void await_turn(void)
{
    while (atomic_exchange(&is_creating, true))
        poll(NULL, 0, 1);
}

static void remove_all(void)
{
    await_turn(); /* Never given back, so no thread makes a file while the process ends. */
    for (size_t i = 0; i < LIVE_LIMIT; i++) {
        char *path = atomic_exchange(&live[i], NULL);

        if (path)
            unlink(path);
    }
}

static bool replace_live(char *old, char *new)
{
    for (size_t i = 0; i < LIVE_LIMIT; i++) {
        char *expected = old;

        if (atomic_compare_exchange_strong(&live[i], &expected, new))
            return true;
    }
    return false;
}

/* With signals held off, so that none falls between making the file and remembering it. */
static int create_and_remember(char *path, mode_t mode)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    await_turn();

    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    bool is_lost = fd >= 0 && !replace_live(NULL, path);

    is_creating = false;
    if (is_lost)
        BUG("too many temporary files");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return fd;
}

/* `folder` is empty or ends in a slash. Unlike mkstemps(), this heeds the umask. */
static int create_in(struct text folder, const char *suffix, mode_t mode, char **path)
{
    int cause = EEXIST;

    error_add_cleanup(remove_all);
    for (int attempt = 0; attempt < NAME_ATTEMPTS && cause == EEXIST; attempt++) {
        struct timespec now;

        clock_gettime(CLOCK_REALTIME, &now);
        *path = alloc_printf("%.*s.profpipe-%ld-%lx%s", TEXT_ARGS(folder), (long)getpid(),
                             (unsigned long)(now.tv_nsec + attempt), suffix);

        int fd = create_and_remember(*path, mode);

        if (fd >= 0)
            return fd;
        cause = errno;
        free(*path);
    }
    *path = NULL;
    errno = cause;
    return -1;
}

static _Noreturn void fail(const char *action)
{
    die("%s: cannot %s a temporary file (%s); set TMPDIR to a writable folder with room",
        temporary_folder(), action, strerror(errno));
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");

    return folder && *folder ? folder : "/tmp";
}

int temporary_create_beside(const char *neighbour, const char *suffix, char **path)
{
    const char *slash = strrchr(neighbour, '/');

    return create_in(text_between(neighbour, slash ? slash + 1 : neighbour), suffix, 0666, path);
}

int temporary_create(const char *suffix, char **path)
{
    char *folder = alloc_printf("%s/", temporary_folder());
    int fd = create_in(text_of(folder), suffix, 0600, path);

    if (fd < 0)
        fail("create");
    free(folder);
    return fd;
}

int temporary_create_unlinked(void)
{
    char *path;
    int fd = temporary_create("", &path);

    temporary_remove(path);
    return fd;
}

static void forget(char *path)
{
    /* If it is gone, a handler on another thread has it, and the process is about to end. */
    if (replace_live(path, NULL))
        free(path);
}

bool temporary_keep(char *path, const char *target)
{
    if (rename(path, target) != 0)
        return false;
    forget(path);
    return true;
}

void temporary_remove(char *path)
{
    unlink(path);
    forget(path);
}

void temporary_write(int fd, struct text text)
{
    if (!output_write_all(fd, text))
        fail("write");
}

void temporary_read(int fd, void *into, size_t size, int64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (char *)into + done, size - done, (off_t)offset + (off_t)done);

        if (got == 0)
            errno = EIO;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            fail("read");
    }
}
