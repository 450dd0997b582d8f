#include "io/shelf.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "io/temporary.h"

enum { WRITE_SIZE = 256 << 10, READ_SIZE = 4 << 10 };

static void spill(struct shelf *shelf)
{
    if (shelf->file_size == 0)
        shelf->fd = temporary_create_unlinked();
    temporary_write(shelf->fd, buffer_text(&shelf->newest));
    shelf->file_size += shelf->newest.size;
    shelf->newest.size = 0;
    if (shelf->memory > WRITE_SIZE) {
        shelf->memory = WRITE_SIZE;
        buffer_free(&shelf->newest);
    }
}

size_t shelf_put(struct shelf *shelf, struct text text)
{
    size_t offset = shelf_size(shelf);

    if (shelf->newest.size > shelf->memory)
        spill(shelf);
    buffer_add(&shelf->newest, text);
    return offset;
}

struct text shelf_get(struct shelf *shelf, size_t offset, size_t size)
{
    struct buffer *window = &shelf->window;

    if (size == 0)
        return TEXT("");
    if (offset >= shelf->file_size)
        return (struct text){shelf->newest.data + (offset - shelf->file_size), size};
    if (offset < shelf->window_offset || offset + size > shelf->window_offset + window->size) {
        size_t wanted = size_min(size_max(size, READ_SIZE), shelf->file_size - offset);

        window->size = 0;
        temporary_read(shelf->fd, buffer_reserve(window, wanted), wanted, (int64_t)offset);
        window->size = wanted;
        shelf->window_offset = offset;
    }
    return (struct text){window->data + (offset - shelf->window_offset), size};
}

const char *shelf_map(struct shelf *shelf)
{
    if (shelf->file_size == 0)
        return buffer_text(&shelf->newest).data;
    spill(shelf);
    shelf->mapping = mmap(NULL, shelf->file_size, PROT_READ, MAP_SHARED, shelf->fd, 0);
    if (shelf->mapping == MAP_FAILED)
        die_errno("cannot map a temporary file in %s", temporary_folder());
    return shelf->mapping;
}

void shelf_free(struct shelf *shelf)
{
    if (shelf->mapping)
        munmap(shelf->mapping, shelf->file_size);
    if (shelf->file_size > 0)
        close(shelf->fd);
    buffer_free(&shelf->newest);
    buffer_free(&shelf->window);
    *shelf = (struct shelf){0};
}
