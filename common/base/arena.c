#include "base/arena.h"

#include "base/alloc.h"

enum { SMALLEST_BLOCK = 1 << 10, SMALL_ARENA = 1 << 19, LARGE_BLOCK = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t capacity;
    _Alignas(int64_t) char data[];
};

static char *take(struct arena *arena, size_t size, size_t alignment)
{
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);

    if (!arena->newest || start + size > arena->newest->capacity) {
        size_t large = LARGE_BLOCK - sizeof(struct arena_block);
        size_t capacity =
            size_max(size, arena->size < SMALL_ARENA ? arena->size + SMALLEST_BLOCK : large);
        struct arena_block *block = capacity == large ? alloc_populated(LARGE_BLOCK)
                                                      : alloc_bytes(sizeof *block + capacity);

        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
        arena->size += capacity;
        start = 0;
    }
    arena->used = start + size;
    return arena->newest->data + start;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    return memset(take(arena, size, sizeof(int64_t)), 0, size);
}

void *arena_duplicate(struct arena *arena, const void *bytes, size_t size)
{
    return memcpy(take(arena, size, sizeof(int64_t)), bytes, size);
}

struct text arena_copy(struct arena *arena, struct text text)
{
    char *copy = take(arena, text.size + 1, 1);

    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return (struct text){copy, text.size};
}

const char *arena_take(struct arena *arena, struct buffer *buffer)
{
    const char *copy = arena_copy(arena, buffer_text(buffer)).data;

    buffer_free(buffer);
    return copy;
}

const char *arena_printf(struct arena *arena, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return arena_take(arena, &text);
}

void arena_free(struct arena *arena)
{
    for (struct arena_block *block = arena->newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (struct arena){0};
}
