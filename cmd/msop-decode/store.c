#include "store.h"

#include <sys/mman.h>

#include "base/alloc.h"
#include "base/error.h"
#include "io/temporary.h"

enum { LARGE = 1 << 20 };

bool store_pass(struct input *input, uint64_t size, int fd)
{
    while (size > 0) {
        struct text window = input_peek(input, 1);

        if (window.size == 0)
            return false;
        if (window.size > size)
            window.size = (size_t)size;
        if (fd >= 0)
            temporary_write(fd, window);
        input_consume(input, window.size);
        size -= window.size;
    }
    return true;
}

static const char *map(const struct store *store, const struct stored *stored, int flags)
{
    void *bytes = mmap((void *)stored->text.data, stored->text.size, PROT_READ, MAP_SHARED | flags,
                       store->fd, (off_t)stored->offset);

    if (bytes == MAP_FAILED)
        die_errno("%s: cannot map a temporary file", temporary_folder());
    return bytes;
}

/* Moves to the first boundary of a page after what the file holds. */
static int64_t start_page(struct store *store)
{
    if (!store->has_file)
        *store = (struct store){true, temporary_create_unlinked()};

    off_t page = sysconf(_SC_PAGESIZE), end = lseek(store->fd, 0, SEEK_END);

    return lseek(store->fd, (end + page - 1) / page * page, SEEK_SET);
}

bool store_take(struct store *store, struct input *input, size_t size, struct stored *stored)
{
    if (size >= LARGE) {
        *stored = (struct stored){{NULL, size}, true, start_page(store)};
        if (!store_pass(input, size, store->fd))
            return false;
        stored->text.data = map(store, stored, 0);
        return true;
    }

    struct text window = input_peek(input, size);

    if (window.size < size)
        return false;
    *stored = (struct stored){{memcpy(alloc_bytes(size), window.data, size), size}};
    input_consume(input, size);
    return true;
}

/* Mapping a range anew is how POSIX lets go of its pages. */
void store_rest(const struct store *store, const struct stored *stored)
{
    if (stored->is_mapped)
        map(store, stored, MAP_FIXED);
}

void stored_free(struct stored *stored)
{
    if (stored->is_mapped)
        munmap((void *)stored->text.data, stored->text.size);
    else
        free((void *)stored->text.data);
    *stored = (struct stored){0};
}

void store_free(struct store *store)
{
    if (store->has_file)
        close(store->fd);
}
