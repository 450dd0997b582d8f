/* The CSV files under _debug. */
#ifndef DEBUG_H
#define DEBUG_H

#include "launch.h"

/* The folder of a launch's files, for the caller to free. `place` is from 1, or 0 if it is alone.
 */
char *debug_folder(size_t place);

void debug_draft(const struct launch *launch, const char *folder);

/* Removes the files that have a name which debug_draft() could have given. */
void debug_remove_earlier(void);

#endif
