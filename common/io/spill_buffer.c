#include "io/spill_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "io/temporary.h"

enum { WRITE_SIZE = 256 << 10, READ_SIZE = 4 << 10 };

static void move_to_file(struct spill_buffer *spill)
{
    if (spill->file_size == 0)
        spill->fd = temporary_create_unlinked();
    temporary_write(spill->fd, buffer_text(&spill->newest));
    spill->file_size += spill->newest.size;
    spill->newest.size = 0;
    if (spill->memory > WRITE_SIZE) {
        spill->memory = WRITE_SIZE;
        buffer_free(&spill->newest);
    }
}

size_t spill_buffer_put(struct spill_buffer *spill, struct text text)
{
    size_t offset = spill_buffer_size(spill);

    if (spill->newest.size > spill->memory)
        move_to_file(spill);
    buffer_add(&spill->newest, text);
    return offset;
}

struct text spill_buffer_get(struct spill_buffer *spill, size_t offset, size_t size)
{
    struct buffer *window = &spill->window;

    if (size == 0)
        return TEXT("");
    if (offset >= spill->file_size)
        return (struct text){spill->newest.data + (offset - spill->file_size), size};
    if (offset < spill->window_offset || offset + size > spill->window_offset + window->size) {
        size_t wanted = size_min(size_max(size, READ_SIZE), spill->file_size - offset);

        window->size = 0;
        temporary_read(spill->fd, buffer_reserve(window, wanted), wanted, (int64_t)offset);
        window->size = wanted;
        spill->window_offset = offset;
    }
    return (struct text){window->data + (offset - spill->window_offset), size};
}

const char *spill_buffer_map(struct spill_buffer *spill)
{
    if (spill->file_size == 0)
        return buffer_text(&spill->newest).data;
    move_to_file(spill);
    spill->mapping = mmap(NULL, spill->file_size, PROT_READ, MAP_SHARED, spill->fd, 0);
    if (spill->mapping == MAP_FAILED)
        die_errno("cannot map a temporary file in %s", temporary_folder());
    return spill->mapping;
}

void spill_buffer_free(struct spill_buffer *spill)
{
    if (spill->mapping)
        munmap(spill->mapping, spill->file_size);
    if (spill->file_size > 0)
        close(spill->fd);
    buffer_free(&spill->newest);
    buffer_free(&spill->window);
    *spill = (struct spill_buffer){0};
}
