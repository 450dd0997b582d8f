/* Many small allocations that never move and are freed together. All zero is empty. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/buffer.h"

struct arena {
    struct arena_block *newest;
    size_t used; /* of the newest block */
    size_t size; /* of all blocks */
};

/* Zeroed, and aligned for pointers and 64-bit numbers. */
void *arena_alloc(struct arena *arena, size_t size);

/* A copy that is aligned in the same way. */
void *arena_duplicate(struct arena *arena, const void *bytes, size_t size);

/* The copy is followed by a NUL, so its data is also a C string. */
struct text arena_copy(struct arena *arena, struct text text);

/* Copies the text of a buffer in the same way, and frees the buffer. */
const char *arena_take(struct arena *arena, struct buffer *buffer);

const char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);

void arena_free(struct arena *arena);

#endif
