#include "base/pattern.h"

#include <ctype.h>
#include <errno.h>

#include "base/error.h"

/* glibc reports a lack of memory as any error at all, and from regexec() as "no match". */
static int unless_out_of_memory(int failure)
{
    if (failure == REG_ESPACE || (failure && errno == ENOMEM))
        die("out of memory");
    return failure;
}

/* What follows the "[...]" at `at`. */
static const char *skip_bracket(const char *at)
{
    at += 1 + (at[1] == '^');
    for (at += *at == ']'; *at && *at != ']'; at++) {
        const char *end = *at == '[' && at[1] && strchr(":.=", at[1])
                              ? strstr(at + 2, (char[]){at[1], ']', '\0'})
                              : NULL;

        at = end ? end + 1 : at;
    }
    return *at ? at + 1 : at;
}

/* Takes a "{m,n}" and says how many copies it asks for. */
static size_t take_interval(const char **at)
{
    size_t most = 0, number = 0;

    for (++*at; **at && **at != '}'; ++*at) {
        number = isdigit((unsigned char)**at) ? 10 * number + (size_t)(**at - '0') : 0;
        number = size_min(number, UINT16_MAX);
        most = size_max(most, number);
    }
    *at += **at == '}';
    return most + 1;
}

/* glibc recurses into groups and writes repeats out, so that each + of "a++++" doubles its work. */
static bool is_too_large(const char *at)
{
    size_t starts[PATTERN_DEPTH_LIMIT], depth = 0, size = 0, last = 0;
    const size_t limit = strlen(at) + PATTERN_GROWTH_LIMIT;

    while (*at && size <= limit) {
        if (*at == '(') {
            if (depth == PATTERN_DEPTH_LIMIT)
                return true;
            starts[depth++] = size++;
            last = 0;
            at++;
        } else if (*at == ')' && depth > 0) {
            last = size - starts[--depth];
            at++;
        } else if (strchr("*?+{", *at)) {
            size_t copies = *at == '{' ? take_interval(&at) : 1 + (size_t)(*at++ == '+');

            size += last * (copies - 1) + 1;
            last = last * copies + 1;
        } else {
            at = *at == '[' ? skip_bracket(at) : at + 1 + (*at == '\\' && at[1]);
            size += last = 1;
        }
    }
    return size > limit;
}

const char *pattern_regcomp(regex_t *regex, const char *source, int flags)
{
    static _Thread_local char cause[200];

    if (is_too_large(source))
        return "its repeats or its nesting are past the limit";
    errno = 0;

    int failure = unless_out_of_memory(regcomp(regex, source, flags));

    if (failure)
        regerror(failure, regex, cause, sizeof cause);
    return failure ? cause : NULL;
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
    const char *cause = pattern_regcomp(&pattern->regex, source, flags);

    if (cause)
        die("%s: bad pattern '%s' (%s); write a POSIX extended regular expression, with a "
            "backslash before a literal bracket",
            where, source, cause);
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
