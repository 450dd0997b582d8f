/* What the sides are compared in, besides duration: the operator tables of profpipe-stream(5). */
#ifndef TOPICS_H
#define TOPICS_H

#include "table/write.h"

enum topic_id { TOPIC_BLOCKS, TOPIC_PIPES, TOPIC_PATHS, TOPIC_CACHE, TOPIC_COUNT };

enum { KEY_LIMIT = 2, QUANTITY_LIMIT = 3 };

/* The places of quantities that are spoken of by name. A topic's first puts its rows in order. */
enum { BLOCK_MEDIAN, BLOCK_MAX };
enum { CACHE_RATE };
enum { PIPE_BUSY, PIPE_SHARE };
enum { PATH_BYTES, PATH_REQUESTS, PATH_BANDWIDTH };

struct quantity {
    const char *field; /* in the decoder's rows; NULL past the last */
    const char *title, *unit;
    const char *a, *b, *gap, *ratio; /* its columns */
    const char *help;
    bool shows_gap; /* a person sees that, and else the ratio */
    bool detail;
    bool stands_in; /* a person sees it only if some row lacks the first quantity */
};

struct topic {
    const char *source; /* the decoder's table */
    const char *id, *title;
    struct column keys[KEY_LIMIT];
    struct quantity quantities[QUANTITY_LIMIT];
    int top;
};

extern const struct topic topics[TOPIC_COUNT];

#endif
