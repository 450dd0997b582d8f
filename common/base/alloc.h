/* Allocation that cannot fail: running out of memory is fatal, here and nowhere else. */
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

void *alloc_bytes(size_t size);
void *alloc_zeroed(size_t count, size_t size);
void *alloc_aligned(size_t alignment, size_t size); /* a multiple of it */
void *alloc_resize(void *memory, size_t count, size_t size);
char *alloc_string(const char *string);
char *alloc_printf(const char *format, ...) PRINTF_LIKE(1);

/* For much memory that will be filled. Its pages come at once, and not with a fault for each. */
void *alloc_populated(size_t size);

/* Makes room for `needed` items in a heap array, doubling its capacity. New items are zero. */
#define ALLOC_GROW(array, capacity, needed)                                                        \
    ((size_t)(needed) > (capacity)                                                                 \
         ? (void)((array) = alloc_grow(array, &(capacity), needed, sizeof *(array)))               \
         : (void)0)
void *alloc_grow(void *array, size_t *capacity, size_t needed, size_t size);

#endif
