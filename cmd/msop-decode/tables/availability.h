/* What became of each page that was asked for: the tables `pages` and `evidence`. */
#ifndef MSOP_DECODE_AVAILABILITY_H
#define MSOP_DECODE_AVAILABILITY_H

#include "section.h"

void write_availability(struct section sections[FEATURES], const struct settings *settings,
                        struct writer *writer);

#endif
