#include "text/words.h"

#include <math.h>
#include <stdarg.h>

#include "text/quantity.h"

static PRINTF_LIKE(1) struct words words_of(const char *format, ...)
{
    struct words words;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

static struct words words_by(void (*write)(struct buffer *, double), double value)
{
    struct buffer text = {0};

    write(&text, value);

    struct words words = words_of("%s", buffer_string(&text));

    buffer_free(&text);
    return words;
}

struct words words_time(double nanos)
{
    return words_by(quantity_write_time, nanos);
}

struct words words_gap(double nanos)
{
    return words_of("%s%s", nanos < 0 ? "-" : "+", words_time(fabs(nanos)).text);
}

struct words words_share(double share)
{
    return words_by(quantity_write_share, share);
}

struct words words_count(double count)
{
    if ((count < 100 && count != floor(count)) || !(count < 1e15))
        return words_of("%.3g", count);

    long long whole = llround(count);

    if (whole < 1000)
        return words_of("%lld", whole);
    return words_of("%s,%03lld", words_count(floor((double)whole / 1000)).text, whole % 1000);
}

struct words words_change(double a, double b)
{
    if (a == 0)
        return words_of(b == 0 ? "the same time" : "longer");
    if (fabs(b / a - 1) < 0.0005)
        return words_of("the same time");
    if (b >= 2 * a)
        return words_of("%.*f times as long", b < 10 * a ? 2 : 1, b / a);
    return words_of("%s %s", words_share(fabs(b / a - 1)).text, b > a ? "longer" : "less time");
}
