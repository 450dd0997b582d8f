#include "host.h"

#include "details.h"
#include "ranges/label.h"
#include "trace/counters.h"

/*
 * A Windows path that was pasted in unescaped can be sound JSON by chance, as
 * torch\nn\functional.py is. No Python file has a newline or a tab in its name, so there the
 * backslashes are text.
 */
static bool is_unescaped_path(const struct token *name)
{
    struct text text = name->text;

    if (name->type != TOKEN_ESCAPED || !text_find(text, TEXT(".py(")) ||
        text_find(text, TEXT("\\\\")))
        return false;
    for (size_t i = 0; i + 1 < text.size; i++)
        if (text.data[i] == '\\' && strchr("bfnrt", text.data[i + 1]))
            return true;
    return false;
}

static struct text name_of(struct trace *trace, enum role role)
{
    const struct token *name = event_find(trace->event, KEY_NAME);

    if (role == ROLE_FRAME && name && is_unescaped_path(name))
        return name->text;
    return event_text(trace->event, KEY_NAME, &trace->scratch);
}

static const char operators[] = "op", frames[] = "python";

/* NULL for a domain that was not asked for. It may shorten the name. */
static const char *domain_of(const struct trace *trace, enum role role, struct text *name)
{
    switch (role) {
    case ROLE_OPERATOR: /* In 2021, and in torch_npu, steps are recorded as operators. */
        return text_starts(*name, TEXT("ProfilerStep#")) ? "annotation" : operators;
    case ROLE_ANNOTATION:
        return "annotation";
    case ROLE_FRAME:
        if (text_take(name, TEXT("nn.Module: ")))
            return "module";
        return trace->settings->python ? frames : NULL;
    case ROLE_CALL:
    case ROLE_QUEUE:
        return trace->settings->api ? "api" : NULL;
    default:
        return NULL;
    }
}

bool host_describe(struct trace *trace, enum role role)
{
    struct text name = name_of(trace, role);
    const char *domain = domain_of(trace, role, &name);

    trace->needs_launch = trace->settings->launching && (domain == operators || domain == frames);
    if (!domain && role != ROLE_PLAIN) {
        metadata_count_skipped(&trace->metadata, event_raw(trace->event, KEY_CATEGORY));
        return false;
    }

    const struct token *sources[1 + DETAIL_SOURCES] = {event_find(trace->event, KEY_NAME)};
    size_t count = 1;

    if (role == ROLE_OPERATOR)
        count += details_find(trace, sources + 1);
    else if (!domain)
        sources[count++] = event_find(trace->event, KEY_CATEGORY);
    if (!trace_begin_label(trace, role, sources, count))
        return true;

    struct text category =
        domain ? text_of(domain) : event_text(trace->event, KEY_CATEGORY, &trace->spare);

    trace_add_text(trace, "domain", category.size ? category : TEXT("default"));
    trace_add_text(trace, "name",
                   trace->settings->raw_names ? name : label_clean(name, &trace->spare).name);
    if (role == ROLE_OPERATOR)
        details_add(trace);
    trace_end_label(trace);
    return true;
}

struct held_event host_held(struct trace *trace, enum kind kind)
{
    bool is_range = kind == KIND_RANGE;

    return (struct held_event){.lane = lanes_find(&trace->lanes, trace->event),
                               .label = kind == KIND_COUNTER ? NO_LABEL : trace->label,
                               .kind = (uint8_t)kind,
                               .needs_process = is_range && !event_find(trace->event, KEY_CATEGORY),
                               .needs_launch = is_range && trace->needs_launch};
}

/* Holds an event whose members are set. */
static void hold(struct trace *trace, enum kind kind, struct sort_key key)
{
    trace_hold(trace->events, key, host_held(trace, kind), buffer_text(&trace->members));
}

void host_add_range(struct trace *trace, enum role role, struct interval interval)
{
    if (!host_describe(trace, role))
        return;

    struct held_event range = host_held(trace, KIND_RANGE);

    if (role <= ROLE_ANNOTATION)
        ranks_add_operator(&trace->ranks, &trace->scanner,
                           intern_scope(&trace->lanes.tids, range.lane), interval.start);
    trace_hold(trace->events, order_of_range(interval.start, interval.dur), range,
               buffer_text(&trace->members));
}

/* Kineto's own instants: one for each allocation, and the two ends of the recording. */
static bool is_bookkeeping(struct text name)
{
    return text_is(name, "[memory]") || text_is(name, "Record Window End") ||
           text_starts(name, TEXT("Iteration Start: "));
}

void host_add_mark(struct trace *trace)
{
    struct text name = event_raw(trace->event, KEY_NAME);

    if (is_bookkeeping(name)) {
        metadata_count_skipped(&trace->metadata, text_is(name, "[memory]") ? name : TEXT("Trace"));
        return;
    }
    host_describe(trace, ROLE_PLAIN);
    hold(trace, KIND_MARK, (struct sort_key){trace_instant(trace), 0});
}

void host_add_counter(struct trace *trace)
{
    struct counter_samples samples = counter_samples_of(trace->event);
    int64_t time = trace_instant(trace);

    while (counter_samples_next(&samples, &trace->members, &trace->scratch))
        hold(trace, KIND_COUNTER, (struct sort_key){time, 0});
    for (int64_t i = 0; i < samples.skipped; i++)
        metadata_count_skipped(&trace->metadata, TEXT("counter value"));
}
