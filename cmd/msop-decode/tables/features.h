/* The parts that a report can have, the pages that they stand on, and what each needs recorded. */
#ifndef MSOP_DECODE_FEATURES_H
#define MSOP_DECODE_FEATURES_H

#include "cli/list.h"

/* In the order of the report. */
enum feature {
    FEATURE_DETAILS,
    FEATURE_OCCUPANCY,
    FEATURE_COMPUTE,
    FEATURE_MEMORY,
    FEATURE_ADVICE,
    FEATURE_ROOFLINE,
    FEATURE_TIMELINE,
    FEATURE_CACHE,
    FEATURE_ONCHIP_MEMORY,
    FEATURE_SOURCE,
    FEATURE_WARP_STALL,
    FEATURE_INSTRUCTION_TIMELINE,
    FEATURE_TIMELINE_DETAIL,
    FEATURE_RAW_DATA,
    FEATURES
};

#define FEATURE_BIT(feature) (1U << (feature))
#define PRESET_CHOICES "complete|core|fast"

struct feature_spec {
    const char *name, *page;
    const char *block;       /* of a collection */
    const char *requirement; /* what to record */
    const char *artifact;
    const char *purpose;
    const char *structures, *components, *uses; /* lists, with '|' between the items */
};

extern const struct feature_spec feature_specs[FEATURES];

/* In any letter case, with '_' for '-', or by an alias. Dies, listing the names, on any other. */
enum feature feature_named(const char *name);

/* The named features, if any, and otherwise those of the preset, an index into PRESET_CHOICES. */
unsigned features_choose(const struct list *names, int preset);

/* Append the text of --list-features, and the JSON of --explain. */
void features_list(struct buffer *out);
void feature_explain(enum feature feature, struct buffer *out);

#endif
