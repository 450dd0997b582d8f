/* Which pages were asked for and which are drawn, in one launch or in any. All zero is empty. */
#ifndef PAGE_STATUS_H
#define PAGE_STATUS_H

#include "launch.h"
#include "table/document.h"

struct pages {
    struct intern requested, rendered;
};

void pages_add(struct pages *pages, const struct launch *launch);

/* Writes `requested_pages`, the rendered ones under the given key, and `omitted_modules`. */
void pages_write(const struct pages *pages, struct document *json, const char *rendered_key);

/* Writes `module_status`. */
void pages_write_status(const struct launch *launch, struct document *json);

#endif
