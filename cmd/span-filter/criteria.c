#include "criteria.h"

void criteria_prepare(struct criteria *criteria)
{
    name_choice_compile(&criteria->included, criteria->ignore_case, "--match");
    name_choice_compile(&criteria->excluded, criteria->ignore_case, "--exclude-match");
    name_choice_compile(&criteria->windows, criteria->ignore_case, "--window");
    if (criteria->from_ns >= criteria->to_ns)
        options_die("--from must be earlier than --to");

    criteria->kind_mask = criteria->kinds.count ? 0 : ~0U;
    for (size_t i = 0; i < criteria->kinds.count; i++) {
        enum kind kind = kind_named(text_of(criteria->kinds.items[i]));

        if (!kind_is_event(kind))
            options_die("--kind takes range, mark, counter, flow, kernel, memcpy, memset or graph, "
                        "not '%s'",
                        criteria->kinds.items[i]);
        criteria->kind_mask |= 1U << kind;
    }
}

void criteria_free(struct criteria *criteria)
{
    name_choice_free(&criteria->included);
    name_choice_free(&criteria->excluded);
    name_choice_free(&criteria->windows);
}

static bool field_is_listed(const struct list *list, const struct record *event, enum field field)
{
    return list->count == 0 || list_has(list, record_text(event, field));
}

static bool accept_label(struct criteria *criteria, struct domain_choice *domains,
                         const struct record *event)
{
    struct text name = record_text(event, FIELD_NAME);

    return domain_choice_lookup(domains, record_domain(event)) &&
           (name_choice_is_empty(&criteria->included) ||
            name_choice_has(&criteria->included, name)) &&
           !name_choice_has(&criteria->excluded, name);
}

bool criteria_accept(struct criteria *criteria, struct domain_choice *domains,
                     const struct record *event)
{
    bool is_labelled = event->kind == KIND_RANGE || event->kind == KIND_MARK;

    /* The label comes first, so that `domains` learns of every domain. */
    return (!is_labelled || accept_label(criteria, domains, event)) &&
           (criteria->kind_mask & 1U << event->kind) &&
           field_is_listed(&criteria->pids, event, FIELD_PID) &&
           field_is_listed(&criteria->tids, event, FIELD_TID) &&
           (!kind_is_gpu_work(event->kind) ||
            field_is_listed(&criteria->devices, event, FIELD_DEVICE));
}

static void start_clause(struct buffer *out, const char *words)
{
    buffer_printf(out, "%s%s ", out->size ? "; " : "", words);
}

static void describe_names(struct buffer *out, const char *words, const struct name_choice *choice)
{
    if (name_choice_is_empty(choice))
        return;
    start_clause(out, words);
    name_choice_describe(choice, out);
}

static void describe_list(struct buffer *out, const char *words, const struct list *list)
{
    if (list->count == 0)
        return;
    start_clause(out, words);
    list_join(list, out);
}

static void describe_time(struct buffer *out, const char *words, int64_t time_ns)
{
    if (time_ns == INT64_MIN || time_ns == INT64_MAX)
        return;
    start_clause(out, words);
    buffer_printf(out, "%lld ns", (long long)time_ns);
}

void criteria_describe(const struct criteria *criteria, struct buffer *out)
{
    describe_names(out, "within", &criteria->windows);
    describe_time(out, "from", criteria->from_ns);
    describe_time(out, "to", criteria->to_ns);
    describe_names(out, "named", &criteria->included);
    describe_names(out, "not", &criteria->excluded);
    describe_list(out, "kind", &criteria->kinds);
    describe_list(out, "process", &criteria->pids);
    describe_list(out, "thread", &criteria->tids);
    describe_list(out, "device", &criteria->devices);
}
