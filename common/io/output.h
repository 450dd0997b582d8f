/*
 * Buffered writing to standard output or, atomically, to a file: the bytes go to a temporary file
 * beside it, which output_close() renames and any failure or signal removes. Devices and FIFOs are
 * written directly. A name that ends in .gz is compressed. A recorded profile is never replaced.
 * Every failure is fatal.
 *
 * Append to `buffer` with the functions of buffer.h, and call output_drain() now and then.
 */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "io/pipe_ring.h"
#include "io/write_all.h"

enum { OUTPUT_WRITE_SIZE = 128 << 10 };

struct output {
    struct buffer buffer;
    const char *name; /* for messages */
    int fd;
    bool is_terminal;
    char *target, *temporary; /* NULL when writing directly */
    struct z_stream_s *zlib;  /* NULL unless compressing */
    bool uses_ring;           /* the caller may set it, if pipe_ring.h allows that */
    struct pipe_ring ring;
};

/* NULL or "-" is standard output. `path` is borrowed. */
void output_open(struct output *output, const char *path);
void output_close(struct output *output);

void output_flush(struct output *output);

/* Flushes if enough has gathered. */
static inline void output_drain(struct output *output)
{
    if (output->buffer.size >= OUTPUT_WRITE_SIZE)
        output_flush(output);
}

/* Appends and drains, but writes a large text from where it lies. */
void output_write(struct output *output, struct text text);

/* The part of an output's name whose ending may imply a format: all but any ".gz". */
struct text output_plain_name(const char *path);

#endif
