/* One feature's part of a report: tables, a view that says how to draw them, and perhaps events. */
#ifndef MSOP_DECODE_SECTION_H
#define MSOP_DECODE_SECTION_H

#include "launch.h"
#include "settings.h"
#include "values.h"

enum { EVIDENCE_LIMIT = 8 };

struct section {
    struct launch *launch;
    const struct settings *settings;
    struct writer *writer;
    const char *feature, *page;

    /*
     * A report on everything opens with a few small tables, and its long ones are `detail`. When
     * the user named this feature, they are what was asked for.
     */
    bool is_named;

    /* The outcome. It is available once it has written a view. */
    bool is_available;
    const struct replay *replay; /* the one that it drew on, if the writer sets it */
    struct buffer reason;
    struct evidence {
        const char *name;
        int64_t count;
    } evidence[EVIDENCE_LIMIT];
};

/*
 * Starts a view, which follows the tables that it names, with spaces between. The caller may add
 * fields, and then calls writer_finish().
 */
void section_start_view(struct section *section, const char *type, const char *title,
                        const char *tables);

static inline void section_view(struct section *section, const char *type, const char *title,
                                const char *tables)
{
    section_start_view(section, type, title, tables);
    writer_finish(section->writer);
}

/* Records how many of something were found. `name` is borrowed. */
void section_count(struct section *section, const char *name, int64_t count);

/* Says why there is nothing to show, where "no such data" would not be enough. */
void section_explain(struct section *section, const char *format, ...) PRINTF_LIKE(2);

/* It is written whatever the features, and goes first. */
struct timelines;
void write_summary(struct section *section, struct timelines *timelines);

/* The writers of features, but for the timelines. Each writes nothing at all if it finds no data.
 */
void write_basics(struct section *section);
void write_occupancy(struct section *section);
void write_compute(struct section *section);
void write_memory(struct section *section);
void write_advice(struct section *section);
void write_roofline(struct section *section);
void write_cache(struct section *section);
void write_onchip_memory(struct section *section);
void write_source(struct section *section);
void write_stalls(struct section *section);
void write_raw_data(struct section *section);

#endif
