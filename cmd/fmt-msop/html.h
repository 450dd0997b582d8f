/* The page, which fmt-html draws from the records as they pass. Every failure is fatal. */
#ifndef HTML_H
#define HTML_H

#include "base/text.h"

/* Whether a report may have this name: one that ends in .html and is no path. */
bool html_name_is_plain(struct text name);

void html_start(const char *name, bool compress);

/* Passes on a record. It does nothing unless a page was started. */
void html_add(struct text line);

/* Waits for the page, and returns its size in bytes. */
int64_t html_finish(void);

/* Removes the page that an earlier report's index names. */
void html_remove_earlier(const char *index_name);

#endif
