/*
 * A library to preload, which makes allocation number FAILING_ALLOCATION of each process fail,
 * whether the program asks for it or a library does. If that is 0, it prints how many there were.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <regex.h>
#include <stdatomic.h>

#ifndef RTLD_NEXT
#define RTLD_NEXT ((void *)-1) /* Declared only under _GNU_SOURCE. */
#endif

static _Thread_local bool is_spared __attribute__((tls_model("initial-exec")));
static atomic_long count;
static long failing = -1; /* The loader and the sanitizers allocate before this is set. */

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("FAILING_ALLOCATION");

    count = 0;
    failing = number ? strtol(number, NULL, 10) : -1;
}

__attribute__((destructor)) static void finish(void)
{
    if (failing == 0)
        fprintf(stderr, "%ld allocations\n", (long)count);
}

static bool fails(void)
{
    if (is_spared || ++count != failing)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    static void *(*next)(size_t);

    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "malloc");
    return fails() ? NULL : next(size);
}

void *calloc(size_t nmemb, size_t size)
{
    static void *(*next)(size_t, size_t);

    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "calloc");
    return fails() ? NULL : next(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    static void *(*next)(void *, size_t);

    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "realloc");
    return fails() ? NULL : next(ptr, size);
}

/* It counts as one, since glibc may free memory twice if some of its own fail. */
int regcomp(regex_t *preg, const char *pattern, int cflags)
{
    int (*next)(regex_t *, const char *, int);

    if (fails())
        return REG_ESPACE;
    *(void **)&next = dlsym(RTLD_NEXT, "regcomp");
    is_spared = true;

    int failure = next(preg, pattern, cflags);

    is_spared = false;
    return failure;
}

/* Only ASan calls this, as a thread starts, and it gives up if that fails. */
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);

int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
{
    int (*next)(pthread_t, pthread_attr_t *);

    is_spared = true;
    *(void **)&next = dlsym(RTLD_NEXT, "pthread_getattr_np");

    int failure = next(thread, attributes);

    is_spared = false;
    return failure;
}
