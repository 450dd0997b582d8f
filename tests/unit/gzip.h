/* Makes compressed input for tests. */
#ifndef TESTS_GZIP_H
#define TESTS_GZIP_H

#define ZLIB_CONST
#include <zlib.h>

#include "testing.h"

/* A stored member holds its content as it is, so a test knows where a cut falls in it. */
enum { GZIP_STORED = 0, GZIP_FAST = 1, GZIP_TRAILER_SIZE = 8 };

static inline void add_gzip_member(struct buffer *out, struct text content, int level)
{
    z_stream zlib = {.next_in = (const Bytef *)content.data, .avail_in = (uInt)content.size};

    assert_int_equal(deflateInit2(&zlib, level, Z_DEFLATED, 16 + MAX_WBITS, 8, 0), Z_OK);
    zlib.avail_out = (uInt)deflateBound(&zlib, content.size) + 64;
    zlib.next_out = (Bytef *)buffer_reserve(out, zlib.avail_out);
    assert_int_equal(deflate(&zlib, Z_FINISH), Z_STREAM_END);
    out->size += zlib.total_out;
    deflateEnd(&zlib);
}

#endif
