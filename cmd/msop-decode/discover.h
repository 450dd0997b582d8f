/* Tells by content what an operand is, and finds the launches in it. No large file is read. */
#ifndef MSOP_DECODE_DISCOVER_H
#define MSOP_DECODE_DISCOVER_H

#include "base/intern.h"
#include "launch.h"

/* Set `partial`, and leave the rest zero. It must not move. */
struct discovery {
    bool partial;
    struct launch *launches;
    size_t count, capacity;
    struct arena arena;
    struct intern folders; /* that have been walked */
    struct input input;    /* a lone file */
};

/* Finds at least one launch, or dies. */
void discover(struct discovery *discovery, const char *operand);

/* The pointer lasts until the next call. */
struct launch *discovery_add(struct discovery *discovery, const char *source, const char *schema);

/* FOLDER/NAME, in the discovery's arena. */
const char *discovery_path(struct discovery *discovery, const char *folder, struct text name);

/* `path` is that of the collection's manifest. */
void discover_collection(struct discovery *discovery, const char *operand, const char *path);

/* Walks an OPPROF folder, of any layout. */
void discover_folder(struct discovery *discovery, const char *root);

/* The launches must have been freed. */
void discovery_free(struct discovery *discovery);

#endif
