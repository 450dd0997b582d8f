/*
 * Keeps texts at addresses that last. A large one lies in a temporary file that is mapped, so that
 * it takes memory only from when it is read until it is next put to rest.
 */
#ifndef MSOP_DECODE_STORE_H
#define MSOP_DECODE_STORE_H

#include "io/input.h"

/* All zero to begin with. */
struct store {
    bool has_file;
    int fd;
};

struct stored {
    struct text text;
    bool is_mapped;
    int64_t offset; /* in the store's file */
};

/* Consumes `size` bytes. False, with nothing to free, if the input ends first. */
bool store_take(struct store *store, struct input *input, size_t size, struct stored *stored);

/* The same for a file of the caller's, or with an `fd` of -1 for nowhere. */
bool store_pass(struct input *input, uint64_t size, int fd);

void store_rest(const struct store *store, const struct stored *stored);
void stored_free(struct stored *stored);
void store_free(struct store *store);

#endif
