#include "base/pattern.h"

#include "base/error.h"

void pattern_compile(struct pattern *pattern, const char *source, bool ignore_case,
                     const char *where)
{
    int flags = REG_EXTENDED | REG_NOSUB | (ignore_case ? REG_ICASE : 0);
    int failure = regcomp(&pattern->regex, source, flags);

    if (failure) {
        char cause[200];

        regerror(failure, &pattern->regex, cause, sizeof cause);
        die("%s: bad pattern '%s' (%s); write a POSIX extended regular expression, with a "
            "backslash before a literal bracket",
            where, source, cause);
    }
    pattern->subject = (struct buffer){0};
}

bool pattern_matches(struct pattern *pattern, struct text text)
{
    pattern->subject.size = 0;
    buffer_add(&pattern->subject, text);
    return regexec(&pattern->regex, buffer_string(&pattern->subject), 0, NULL, 0) == 0;
}

void pattern_free(struct pattern *pattern)
{
    regfree(&pattern->regex);
    buffer_free(&pattern->subject);
}
