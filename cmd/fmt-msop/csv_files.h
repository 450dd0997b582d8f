/* The CSV files under _debug. */
#ifndef CSV_FILES_H
#define CSV_FILES_H

#include "launch.h"

void csv_files_draft(const struct launch *launch, const char *folder);

/* Removes the files that have a name which csv_files_draft() could have given. */
void csv_files_remove_earlier(void);

#endif
