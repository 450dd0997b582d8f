/* The most memory that is ever in use at once, where buffers may share addresses. */
#ifndef MSOP_DECODE_PEAK_H
#define MSOP_DECODE_PEAK_H

enum { NO_ADDRESS = -1 };

/* It is live at both `start` and `end`. One with NO_ADDRESS shares with no other. */
struct lifetime {
    int64_t start, end, address, size;
};

struct peak {
    int64_t bytes;
    int64_t at; /* when it is first reached */
};

/* The largest union of live address ranges, found in n log n time. */
struct peak peak_find(const struct lifetime *lifetimes, size_t count);

#endif
