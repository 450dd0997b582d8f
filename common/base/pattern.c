#include "base/pattern.h"

#include <errno.h>

#include "base/error.h"

/* glibc reports a lack of memory as any error at all, and from regexec() as "no match". */
static int unless_out_of_memory(int failure)
{
    if (failure == REG_ESPACE || (failure && errno == ENOMEM))
        die("out of memory");
    return failure;
}

int pattern_regcomp(regex_t *regex, const char *source, int flags)
{
    errno = 0;
    return unless_out_of_memory(regcomp(regex, source, flags));
}

bool pattern_regexec(const regex_t *regex, const char *subject, size_t count, regmatch_t *groups)
{
    errno = 0;
    return unless_out_of_memory(regexec(regex, subject, count, groups, 0)) == 0;
}

void pattern_compile(struct pattern *pattern, const char *source, bool ignore_case,
                     const char *where)
{
    int flags = REG_EXTENDED | REG_NOSUB | (ignore_case ? REG_ICASE : 0);
    int failure = pattern_regcomp(&pattern->regex, source, flags);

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
    return pattern_regexec(&pattern->regex, buffer_string(&pattern->subject), 0, NULL);
}

void pattern_free(struct pattern *pattern)
{
    regfree(&pattern->regex);
    buffer_free(&pattern->subject);
}
