/* Which pages were asked for and which are drawn, in one launch or in any. All zero is empty. */
#ifndef PAGES_H
#define PAGES_H

#include "emit.h"
#include "launch.h"

struct pages {
    struct intern requested, rendered;
};

void pages_add(struct pages *pages, const struct launch *launch);

/* Writes `requested_pages`, the rendered ones under the given key, and `omitted_modules`. */
void pages_emit(const struct pages *pages, struct emitter *json, const char *rendered_key);

void pages_free(struct pages *pages);

/* Writes `module_status`. */
void pages_emit_status(const struct launch *launch, struct emitter *json);

#endif
