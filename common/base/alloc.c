#include "base/alloc.h"

#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"

static void *checked(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

void *alloc_bytes(size_t size)
{
    return checked(malloc(size ? size : 1));
}

void *alloc_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *alloc_aligned(size_t alignment, size_t size)
{
    return checked(aligned_alloc(alignment, size));
}

/* Huge pages are slower than this in a virtual machine that returns its free memory to the host. */
void *alloc_populated(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    void *memory = alloc_aligned(page, (size + page - 1) / page * page);

#ifdef MADV_POPULATE_WRITE
    madvise(memory, size, MADV_POPULATE_WRITE);
#endif
    return memory;
}

void *alloc_resize(void *memory, size_t count, size_t size)
{
    return checked(count && size ? reallocarray(memory, count, size) : realloc(memory, 1));
}

char *alloc_string(const char *string)
{
    return checked(strdup(string));
}

char *alloc_printf(const char *format, ...)
{
    char *result;
    va_list arguments;

    va_start(arguments, format);
    if (vasprintf(&result, format, arguments) < 0)
        result = NULL;
    va_end(arguments);
    return checked(result);
}

void *alloc_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    size_t wanted = size_max(*capacity < 4 ? 4 : 2 * *capacity, needed);

    array = alloc_resize(array, wanted, size);
    memset((char *)array + *capacity * size, 0, (wanted - *capacity) * size);
    *capacity = wanted;
    return array;
}
