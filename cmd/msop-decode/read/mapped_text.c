#include "mapped_text.h"

#include <sys/mman.h>

#include "base/alloc.h"
#include "base/error.h"
#include "io/temporary.h"

enum { LARGE = 1 << 20 };

bool copy_input(struct input *input, uint64_t size, int fd)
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

static const char *map(const struct backing_file *backing, const struct mapped_text *kept,
                       int flags)
{
    void *bytes = mmap((void *)kept->text.data, kept->text.size, PROT_READ, MAP_SHARED | flags,
                       backing->fd, (off_t)kept->offset);

    if (bytes == MAP_FAILED)
        die_errno("%s: cannot map a temporary file", temporary_folder());
    return bytes;
}

/* Moves to the first boundary of a page after what the file holds. */
static int64_t start_page(struct backing_file *backing)
{
    if (!backing->has_file)
        *backing = (struct backing_file){true, temporary_create_unlinked()};

    off_t page = sysconf(_SC_PAGESIZE), end = lseek(backing->fd, 0, SEEK_END);

    return lseek(backing->fd, (end + page - 1) / page * page, SEEK_SET);
}

bool mapped_text_read(struct backing_file *backing, struct input *input, size_t size,
                      struct mapped_text *kept)
{
    if (size >= LARGE) {
        *kept = (struct mapped_text){{NULL, size}, true, start_page(backing)};
        if (!copy_input(input, size, backing->fd))
            return false;
        kept->text.data = map(backing, kept, 0);
        return true;
    }

    struct text window = input_peek(input, size);

    if (window.size < size)
        return false;
    *kept = (struct mapped_text){{memcpy(alloc_bytes(size), window.data, size), size}};
    input_consume(input, size);
    return true;
}

/* Mapping a range anew is how POSIX lets go of its pages. */
void mapped_text_page_out(const struct backing_file *backing, const struct mapped_text *kept)
{
    if (kept->is_mapped)
        map(backing, kept, MAP_FIXED);
}

void mapped_text_free(struct mapped_text *kept)
{
    if (kept->is_mapped)
        munmap((void *)kept->text.data, kept->text.size);
    else
        free((void *)kept->text.data);
    *kept = (struct mapped_text){0};
}
