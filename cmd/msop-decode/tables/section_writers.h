/* The writers of all but the timelines. That of a feature writes nothing if it finds no data. */
#ifndef MSOP_DECODE_SECTION_WRITERS_H
#define MSOP_DECODE_SECTION_WRITERS_H

#include "../read/code.h"
#include "section.h"

void write_block_durations(struct section *section);
void write_occupancy(struct section *section);
void write_compute(struct section *section);
void write_memory_paths(struct section *section);
void write_memory_tables(struct section *section);
void write_advice(struct section *section);
void write_roofline(struct section *section);
void write_cache(struct section *section);
void write_onchip_memory(struct section *section);
void write_source(struct section *section);
void write_stalls(struct section *section);
void write_raw_data(struct section *section);

/* The rest of the source page. Its view opens at the `hottest` line, which may be NULL. */
void write_listings(struct section *section, const struct code *code, const struct site *hottest);

/* What became of each page that was asked for: the tables `pages` and `evidence`. */
void write_availability(struct section sections[FEATURES], const struct settings *settings,
                        struct writer *writer);

#endif
