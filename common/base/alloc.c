#include "base/alloc.h"

#include <stdarg.h>
#include <sys/mman.h>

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

void *alloc_huge_page(void)
{
    void *page = alloc_aligned(HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);

    madvise(page, HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    return page;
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
