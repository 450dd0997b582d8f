/* The command line that starts a decoder. */
#ifndef INVOCATION_H
#define INVOCATION_H

#include "cli/list.h"
#include "decode/formats.h"

enum { NOT_GIVEN = -1 };

/* What the user asked of the decoder. Each gets only the options that it has. */
struct request {
    bool raw_names, shapes, grid, python, api, launching, partial;
    int64_t memory, threads; /* or NOT_GIVEN */
};

struct invocation {
    char *path;
    struct list words; /* ending in NULL */
    char *memory, *threads;
};

/* Dies if the program is not installed. `output` may be NULL. The strings are borrowed. */
struct invocation decoder_invocation(const struct decoder *decoder, const struct request *request,
                                     const char *operand, const char *output);
void invocation_free(struct invocation *invocation);

#endif
