/*
 * Replaces files of one folder, all or none. New files are drafted in a hidden folder within it.
 * Until folder_commit(), die() or a signal undoes everything, the making of folders included.
 *
 * Names are relative to the folder, and may have slashes. Every failure is fatal.
 */
#ifndef ATOMIC_FOLDER_H
#define ATOMIC_FOLDER_H

#include "io/output.h"

/* `path` is borrowed. */
void folder_open(const char *path);

/* The result lasts until the process ends. */
const char *folder_path_of(const char *name);

/* Opens the draft of a file. End it with output_close() or folder_finish(). */
void folder_draft(const char *name, struct output *output);

/* Closes a draft, and returns its size in bytes. */
int64_t folder_finish(struct output *output);

/*
 * Waits until no other run is replacing files here, and keeps others waiting until the commit. Dies
 * if a draft would take the place of anything but a report's file. Call it after the last draft.
 */
void folder_claim(void);

/* Removes a file, if there is one and a report wrote it. */
void folder_remove(const char *name);

/* Gives each draft its name, in the order in which they were opened. */
void folder_publish(void);

/* Makes it final. Folders that folder_remove() has emptied go too. */
void folder_commit(void);

#endif
