#include "sentence.h"

#include "base/utf8.h"

enum { NAME_LIMIT = 64 };

/* A share of the span. */
static const double close_second = 0.15;

void say(struct verdict *verdict, const char *text)
{
    buffer_add_string(&verdict->text, text);
}

void say_name(struct verdict *verdict, struct text name)
{
    const char *end = name.data;
    uint32_t point;

    for (size_t i = 0; i < NAME_LIMIT && end < text_end(name); i++)
        end += number_max((int64_t)utf8_decode(end, text_end(name), &point), 1);
    buffer_add(&verdict->text, text_between(name.data, end));
    say(verdict, end < text_end(name) ? "…" : "");
}

void say_range(struct verdict *verdict, const struct entry *range)
{
    say(verdict, "'");
    say_name(verdict, buffer_text(&range->name));
    say(verdict, "'");
}

double of_span(const struct verdict *verdict, int64_t ns)
{
    return share_of(ns, verdict->gpus->span_ns);
}

bool is_a_limit(const struct verdict *verdict, enum limit limit)
{
    const struct diagnosis *diagnosis = &verdict->diagnosis;

    return diagnosis->first.limit == limit ||
           (diagnosis->second.limit == limit &&
            of_span(verdict, diagnosis->second.ns) >= close_second);
}
