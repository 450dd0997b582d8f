/* Tells the files of a report from other files that have the same names. */
#ifndef OWNERSHIP_H
#define OWNERSHIP_H

#include "base/text.h"

/* `head` is the file's first bytes. */
bool is_report_file(struct text path, struct text head);

#endif
