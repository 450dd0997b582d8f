#include "conditions.h"

#include "base/alloc.h"
#include "base/error.h"
#include "cli/options.h"
#include "ranges/names.h"

enum test { IS_LISTED, MATCHES, IS_BELOW, IS_ABOVE };

/* An operator comes before those that it begins with. */
static const struct comparison {
    const char *symbol;
    enum test test;
    bool is_negated;
} comparisons[] = {
    {"!=", IS_LISTED, true}, {"!~", MATCHES, true}, {">=", IS_BELOW, true},
    {"<=", IS_ABOVE, true},  {"==", IS_LISTED},     {"=", IS_LISTED},
    {"~", MATCHES},          {"<", IS_BELOW},       {">", IS_ABOVE},
};

struct condition {
    struct buffer name;
    enum field field;
    const struct comparison *comparison;
    struct name_choice values;
    bool is_numeric;
    int64_t number;
    bool saw_field;
};

static void read_number(struct condition *condition, const char *source, struct text value)
{
    struct text name = buffer_text(&condition->name);
    bool is_time = text_ends(name, TEXT("_ns")), is_size = text_is(name, "bytes");

    condition->is_numeric = true;
    if (!number_parse_int(value, &condition->number) &&
        !(is_time && number_parse_duration(value, &condition->number)) &&
        !(is_size && number_parse_size(value, &condition->number)))
        options_die("--where: '%s' must end in %s", source,
                    is_time   ? "a time such as 10us"
                    : is_size ? "a size such as 64K"
                              : "a whole number");
}

static void compile(struct condition *condition, const char *source, bool ignore_case)
{
    size_t length = strcspn(source, "=!~<>");
    struct text name = text_trim((struct text){source, length}), value = text_of(source + length);

    for (size_t i = 0; i < COUNT_OF(comparisons) && !condition->comparison; i++)
        if (text_take(&value, text_of(comparisons[i].symbol)))
            condition->comparison = &comparisons[i];
    if (!condition->comparison || name.size == 0 || text_trim(value).size == 0)
        options_die("--where takes a test such as class=gemm, name~nccl or 'dur_ns>1ms', not '%s'",
                    source);
    buffer_add(&condition->name, name);
    condition->field = field_named(name);

    enum test test = condition->comparison->test;

    if (test == MATCHES)
        list_add(&condition->values.sources, value.data + strspn(value.data, " "));
    else if (test == IS_LISTED && !text_ends(name, TEXT("_ns")) && !text_is(name, "bytes"))
        list_add_split(&condition->values.names, value.data);
    else
        read_number(condition, source, text_trim(value));
    name_choice_compile(&condition->values, ignore_case, "--where");
}

void conditions_compile(struct conditions *conditions, bool ignore_case)
{
    conditions->items = alloc_zeroed(conditions->sources.count, sizeof *conditions->items);
    for (size_t i = 0; i < conditions->sources.count; i++)
        compile(&conditions->items[i], conditions->sources.items[i], ignore_case);
}

bool conditions_have_patterns(const struct conditions *conditions)
{
    for (size_t i = 0; i < conditions->sources.count; i++)
        if (conditions->items[i].values.sources.count)
            return true;
    return false;
}

static bool find_value(struct condition *condition, const struct record *work,
                       struct buffer *scratch, struct text *value)
{
    if (condition->field != FIELD_UNKNOWN) {
        *value = record_text(work, condition->field);
        return record_has(work, condition->field);
    }

    const struct json *member = json_member(record_json(work), buffer_string(&condition->name));

    *value = json_text(member, scratch);
    return member && !json_is(member, JSON_NULL);
}

/* Work without the field passes only != and !~. */
static bool holds(struct condition *condition, const struct record *work, struct buffer *scratch)
{
    const struct comparison *comparison = condition->comparison;
    struct text value;
    int64_t number;
    bool is_present = find_value(condition, work, scratch, &value);

    condition->saw_field |= is_present;
    if (!condition->is_numeric)
        return (is_present && name_choice_has(&condition->values, value)) != comparison->is_negated;
    if (!is_present || !number_parse_int(value, &number))
        return comparison->test == IS_LISTED && comparison->is_negated;
    return (comparison->test == IS_BELOW   ? number < condition->number
            : comparison->test == IS_ABOVE ? number > condition->number
                                           : number == condition->number) != comparison->is_negated;
}

bool conditions_hold(struct conditions *conditions, const struct record *work)
{
    bool all_hold = true;

    conditions->saw_work = true;
    for (size_t i = 0; i < conditions->sources.count; i++)
        all_hold &= holds(&conditions->items[i], work, &conditions->scratch);
    return all_hold;
}

static const char *remedy_for(enum field field)
{
    switch (field) {
    case FIELD_STEP:
    case FIELD_PHASE:
        return "kern-steps adds it, where the profile's marks tell it";
    case FIELD_CLASS:
        return "put kern-class in front";
    case FIELD_LAYER:
        return "kern-layers adds it, where it finds layers";
    case FIELD_RANGE:
    case FIELD_PATH:
    case FIELD_OP:
    case FIELD_SHAPE:
    case FIELD_TYPES:
    case FIELD_STACK:
        return "see kern-attr(1) for the option that adds it";
    default:
        return "'fmt-table --events --top 1' shows the fields";
    }
}

void conditions_end_source(struct conditions *conditions, const char *source)
{
    for (size_t i = 0; i < conditions->sources.count; i++) {
        struct condition *condition = &conditions->items[i];

        if (conditions->saw_work && !condition->saw_field)
            die("%s: --where: no GPU work has the field '%s'; %s", source,
                buffer_string(&condition->name), remedy_for(condition->field));
        condition->saw_field = false;
    }
    conditions->saw_work = false;
}
