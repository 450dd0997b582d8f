#include "draft.h"

#include "text/shorten.h"

/* A share of the span. */
static const double close_second = 0.15;

void say(struct draft *draft, const char *text)
{
    buffer_add_string(draft->text, text);
}

void say_name(struct draft *draft, struct text name)
{
    shorten_for_sentence(draft->text, name, NAME_WIDTH);
}

void say_range(struct draft *draft, const struct entry *range)
{
    say(draft, "'");
    say_name(draft, buffer_text(&range->name));
    say(draft, "'");
}

double of_span(const struct draft *draft, int64_t ns)
{
    return share_of(ns, draft->gpus->span_ns);
}

bool is_a_limit(const struct draft *draft, enum limit limit)
{
    const struct diagnosis *diagnosis = &draft->diagnosis;

    return diagnosis->first.limit == limit ||
           (diagnosis->second.limit == limit &&
            of_span(draft, diagnosis->second.ns) >= close_second);
}
