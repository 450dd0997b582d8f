/* Temporary files, with unique names, that neither die() nor a catchable signal leaves behind. */
#ifndef IO_TEMPORARY_H
#define IO_TEMPORARY_H

#include "base/text.h"

/* TMPDIR, or /tmp. */
const char *temporary_folder(void);

/*
 * Creates a hidden file, ending in `suffix`, in the folder of `neighbour`. Returns its descriptor
 * and sets `path`; or returns -1 with errno set.
 */
int temporary_create_beside(const char *neighbour, const char *suffix, char **path);

/* The same in temporary_folder(), readable by its owner alone. Dies on failure. */
int temporary_create(const char *suffix, char **path);

/* A file in temporary_folder() that has no name, so that not even SIGKILL leaves it. */
int temporary_create_unlinked(void);

/* Either ends the life of `path` as a temporary file and frees it. Keeping can fail, with errno. */
bool temporary_keep(char *path, const char *target);
void temporary_remove(char *path);

/* Reading and writing for files in temporary_folder(). Failure is fatal, and names TMPDIR. */
void temporary_write(int fd, struct text text);
void temporary_read(int fd, void *into, size_t size, int64_t offset);

#endif
