/* Writes one launch: its sections, and then what became of each page that was asked for. */
#ifndef MSOP_DECODE_REPORT_H
#define MSOP_DECODE_REPORT_H

#include "launch.h"
#include "settings.h"

/* The source must have been begun. */
void report_launch(struct launch *launch, const struct settings *settings, struct writer *writer);

#endif
