/*
 * Keeps texts at addresses that last. A large one lies in a temporary file that is mapped, so that
 * it takes memory only from when it is read until it is paged out.
 */
#ifndef MSOP_DECODE_MAPPED_TEXT_H
#define MSOP_DECODE_MAPPED_TEXT_H

#include "io/input.h"

/* All zero to begin with. Its owner closes the file. */
struct backing_file {
    bool has_file;
    int fd;
};

struct mapped_text {
    struct text text;
    bool is_mapped;
    int64_t offset; /* in the backing file */
};

/* Consumes `size` bytes. False, with nothing to free, if the input ends first. */
bool mapped_text_read(struct backing_file *backing, struct input *input, size_t size,
                      struct mapped_text *kept);

/* The same, but the bytes go to the caller's file, or nowhere if `fd` is -1. */
bool copy_input(struct input *input, uint64_t size, int fd);

void mapped_text_page_out(const struct backing_file *backing, const struct mapped_text *kept);
void mapped_text_free(struct mapped_text *kept);

#endif
