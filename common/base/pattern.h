/* POSIX extended regular expressions, matched byte by byte and anywhere in a text. */
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include <regex.h>

#include "base/buffer.h"

enum {
    PATTERN_DEPTH_LIMIT = 100,
    PATTERN_GROWTH_LIMIT = 5000, /* what a pattern gains when its repeats are written out */
};

struct pattern {
    regex_t regex;
    struct buffer subject;
};

/* Dies if `source` is malformed, naming `where` it came from, such as "--match". */
void pattern_compile(struct pattern *pattern, const char *source, bool ignore_case,
                     const char *where);

/* Slow enough that callers remember the answer for each distinct name. */
bool pattern_matches(struct pattern *pattern, struct text text);

/*
 * regcomp() and regexec() for callers that want groups. The first returns what is wrong with the
 * source, or NULL. Running out of memory is fatal.
 */
const char *pattern_regcomp(regex_t *regex, const char *source, int flags);
bool pattern_regexec(const regex_t *regex, const char *subject, size_t count, regmatch_t *groups);

void pattern_free(struct pattern *pattern);

#endif
