#include "trace/counters.h"

#include "json/escape.h"

struct counter_samples counter_samples_of(const struct trace_event *event)
{
    return (struct counter_samples){event, members_of(event_raw(event, KEY_ARGS))};
}

bool counter_samples_next(struct counter_samples *samples, struct buffer *members,
                          struct buffer *scratch)
{
    const struct members *argument = &samples->arguments;
    int64_t integer;
    double real;

    for (;; samples->skipped++) {
        if (!members_next(&samples->arguments))
            return false;
        if (number_parse_real(argument->value.text, &real))
            break;
    }
    members->size = 0;
    buffer_add(members, TEXT(",\"name\":"));
    json_add_string(members, event_text(samples->event, KEY_NAME, scratch));
    buffer_add(members, TEXT(",\"series\":"));
    json_add_string(members, token_text(&argument->key, scratch));
    buffer_add(members, TEXT(",\"value\":"));
    if (number_parse_int(argument->value.text, &integer))
        json_add_int(members, integer);
    else
        json_add_real(members, real);
    return true;
}
