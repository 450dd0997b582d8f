/* Which program decodes what, and the command line that starts it. */
#ifndef DECODERS_H
#define DECODERS_H

#include "cli/list.h"
#include "decode/formats.h"

enum { NOT_GIVEN = -1 };

/* What the user asked of the decoder. Each gets only the options that it has. */
struct request {
    bool raw_names, shapes, grid, python, api, launching, partial;
    int64_t memory, threads; /* or NOT_GIVEN */
};

struct decoder {
    const char *program;
    unsigned formats;    /* a bit for each file_format */
    const char *options; /* those of a request that it has; all have --output and --quiet */
    bool takes_folders;
};

/* Each is NULL if there is none. */
const struct decoder *decoder_of_format(enum file_format format);
const struct decoder *decoder_of_folder(void);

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
