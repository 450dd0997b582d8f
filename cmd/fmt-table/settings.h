/* What the command line and the terminal ask of the output. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include "cli/list.h"

enum format { AS_PLAIN, AS_MARKDOWN, AS_CSV, AS_JSON, AS_NDJSON };

struct settings {
    enum format format;
    struct list tables, columns, sort;
    size_t top; /* 0 for all rows */
    bool top_is_implied;
    size_t width; /* of the page; 0 if there is none to fit */
    bool wide, exact, explain, events, partial;
    bool color, bars;
};

static inline bool settings_for_people(const struct settings *settings)
{
    return settings->format == AS_PLAIN || settings->format == AS_MARKDOWN;
}

#endif
