/* A choice of names, by exact name or by pattern. Each distinct name is matched once. */
#ifndef RANGES_NAMES_H
#define RANGES_NAMES_H

#include "base/intern.h"
#include "base/pattern.h"
#include "cli/list.h"

#define OPTION_MATCH(list)                                                                         \
    OPTION_STRINGS('m', "match", list, "REGEX",                                                    \
                   "only the ranges whose name matches; may be repeated")
#define OPTION_IGNORE_CASE(flag)                                                                   \
    OPTION_FLAG('i', "ignore-case", flag, "ignore letter case in patterns")

/* Options fill the two lists; the rest starts as zero. */
struct name_choice {
    struct list names, sources;
    bool names_ignore_case; /* in the exact names too; the caller may set it */
    struct pattern *patterns;
    struct intern seen;
    bool *matched;
    size_t capacity;
};

/* Dies on a malformed pattern, naming `option`. */
void name_choice_compile(struct name_choice *choice, bool ignore_case, const char *option);

static inline bool name_choice_is_empty(const struct name_choice *choice)
{
    return choice->names.count + choice->sources.count == 0;
}

/* Whether it is one of the names, or matches one of the patterns. */
bool name_choice_has(struct name_choice *choice, struct text name);

/* Appends the choice, as in: Scan, Join, /^Query/ */
void name_choice_describe(const struct name_choice *choice, struct buffer *out);

void name_choice_free(struct name_choice *choice);

#endif
