/* The writers of a report whose views are built. Nothing fails in them but writing itself. */
#ifndef FORMATS_H
#define FORMATS_H

#include "io/output.h"
#include "view.h"

void text_write_report(struct output *output, const struct report *report,
                       const struct settings *settings);
void markdown_write_report(struct output *output, const struct report *report);
void csv_write_report(struct output *output, const struct report *report,
                      const struct settings *settings);
void document_write_report(struct output *output, const struct report *report);

#endif
