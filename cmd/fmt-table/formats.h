/* Each writes sources whose tables are arranged. Only the writing itself can fail. */
#ifndef FORMATS_H
#define FORMATS_H

#include "io/output.h"
#include "sources.h"

void text_write_sources(struct output *output, const struct sources *sources);
void markdown_write_sources(struct output *output, const struct sources *sources);
void csv_write_sources(struct output *output, const struct sources *sources);
void json_write_sources(struct output *output, const struct sources *sources);

#endif
