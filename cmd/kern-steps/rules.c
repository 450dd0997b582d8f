#include "rules.h"

#include "base/alloc.h"
#include "base/pattern.h"
#include "run/locate.h"
#include "yaml/tree.h"

enum { RULES_FORMAT = 1, GROUP_LIMIT = 31 };
enum { KNOWN_NAMES_LIMIT = 100000, KNOWN_BYTES_LIMIT = 16 << 20 };

const char *const phase_names[] = {[PHASE_PREFILL] = "prefill",
                                   [PHASE_DECODE] = "decode",
                                   [PHASE_MIXED] = "mixed",
                                   [PHASE_IDLE] = "idle"};

static const char *const hint_names[] = {
    [HINT_ITERATION] = "iteration", [HINT_LAYER] = "layer", [HINT_HOST] = "host"};

struct rule {
    struct rule *next;
    regex_t match;
    enum rank rank;
    enum phase phase;
    enum hint hint;
    uint32_t prefill_requests, decode_requests, requests, tokens; /* a bit for each group to add */
};

static void compile(regex_t *regex, const struct yaml *source)
{
    const char *cause = pattern_regcomp(regex, source->text, REG_EXTENDED);

    if (!*source->text)
        yaml_die(source, "the pattern is empty; write '.' to match every name");
    if (cause)
        yaml_die(
            source,
            "bad pattern '%s' (%s); write a POSIX extended regular expression, with a backslash "
            "before a literal bracket",
            source->text, cause);
}

static enum phase read_phase(const struct yaml *node)
{
    if (!node)
        return PHASE_UNKNOWN;
    for (enum phase phase = PHASE_PREFILL; phase <= PHASE_IDLE; phase++)
        if (strcmp(node->text, phase_names[phase]) == 0)
            return phase;
    yaml_die(node, "unknown phase '%s'; write prefill, decode, mixed or idle", node->text);
}

static enum hint read_hint(const struct yaml *node)
{
    for (enum hint hint = HINT_ITERATION; hint <= HINT_HOST; hint++)
        if (strcmp(node->text, hint_names[hint]) == 0)
            return hint;
    yaml_die(node, "unknown hint '%s'; write iteration, layer or host", node->text);
}

static uint32_t read_groups(const struct yaml *node, const regex_t *regex)
{
    int64_t last = number_min((int64_t)regex->re_nsub, GROUP_LIMIT), group;
    uint32_t groups = 0;

    for (size_t i = 0; node && i < yaml_count(node); i++) {
        const struct yaml *item = yaml_expect(yaml_item(node, i), YAML_TEXT, "a group's number");

        if (!number_parse_int(text_of(item->text), &group) || group < 1 || group > last)
            yaml_die(item, "the pattern has no group '%s'; count its '(' from 1, up to %d",
                     item->text, GROUP_LIMIT);
        groups |= UINT32_C(1) << group;
    }
    return groups;
}

static void read_rule(struct rule *rule, const struct yaml *node)
{
    yaml_check_keys(
        node, "a rule",
        "match, phase, prefill-requests, decode-requests, requests, tokens, fallback, hint");
    compile(&rule->match, yaml_required(node, "match", YAML_TEXT));
    if (yaml_find(node, "hint")) {
        yaml_check_keys(node, "a rule with a hint", "match, hint");
        rule->hint = read_hint(yaml_required(node, "hint", YAML_TEXT));
        return;
    }
    rule->rank = yaml_flag(node, "fallback") ? RANK_FALLBACK : RANK_RULE;
    rule->phase = read_phase(yaml_optional(node, "phase", YAML_TEXT));
    rule->prefill_requests = read_groups(yaml_find(node, "prefill-requests"), &rule->match);
    rule->decode_requests = read_groups(yaml_find(node, "decode-requests"), &rule->match);
    rule->requests = read_groups(yaml_find(node, "requests"), &rule->match) |
                     rule->prefill_requests | rule->decode_requests;
    rule->tokens = read_groups(yaml_find(node, "tokens"), &rule->match);
    if (!rule->prefill_requests != !rule->decode_requests)
        yaml_die(node, "one count cannot tell the phase; give both 'prefill-requests' and "
                       "'decode-requests', or 'requests' and a 'phase'");
    if (rule->prefill_requests && rule->phase != PHASE_UNKNOWN)
        yaml_die(node, "the two counts of requests tell the phase; remove 'phase'");
}

static void read_rules(struct rules *rules, const char *path)
{
    struct arena arena = {0};
    const struct yaml *root =
        yaml_load_checked(&arena, path, "a file of step rules", RULES_FORMAT, "format, steps");
    const struct yaml *list = yaml_required(root, "steps", YAML_LIST);

    for (size_t i = 0; i < list->count; i++) {
        struct rule *rule = alloc_zeroed(1, sizeof *rule);

        *rules->last = rule;
        rules->last = &rule->next;
        read_rule(rule, list->items[i]);
    }
    arena_free(&arena);
}

void rules_init(struct rules *rules, struct list patterns, struct list paths)
{
    char *installed = locate_data("rules/steps.yaml");

    *rules = (struct rules){.users = alloc_zeroed(patterns.count, sizeof *rules->users),
                            .user_count = patterns.count,
                            .last = &rules->first};
    for (size_t i = 0; i < patterns.count; i++)
        pattern_compile(&rules->users[i], patterns.items[i], false, "--step");
    for (size_t i = 0; i < paths.count; i++)
        read_rules(rules, paths.items[i]);
    read_rules(rules, installed);
    free(installed);
}

/* Groups that took no part in the match add nothing. Any other must hold a count. */
static int64_t sum_groups(uint32_t groups, const char *name, const regmatch_t *found)
{
    int64_t sum = NOT_STATED, count;

    for (int i = 1; i <= GROUP_LIMIT; i++) {
        if (!(groups >> i & 1) || found[i].rm_so < 0)
            continue;
        if (!number_parse_int(text_between(name + found[i].rm_so, name + found[i].rm_eo), &count) ||
            count < 0 || __builtin_add_overflow(number_max(sum, 0), count, &sum))
            return NOT_STATED;
    }
    return sum;
}

static enum phase phase_of_counts(int64_t prefill, int64_t decode)
{
    if (prefill == NOT_STATED || decode == NOT_STATED)
        return PHASE_UNKNOWN;
    if (prefill > 0)
        return decode > 0 ? PHASE_MIXED : PHASE_PREFILL;
    return decode > 0 ? PHASE_DECODE : PHASE_IDLE;
}

static struct reading apply_rules(const struct rules *rules, const char *name)
{
    regmatch_t found[GROUP_LIMIT + 1];

    for (const struct rule *rule = rules->first; rule; rule = rule->next) {
        if (!pattern_regexec(&rule->match, name, rule->hint ? 0 : COUNT_OF(found), found))
            continue;

        enum phase counted = phase_of_counts(sum_groups(rule->prefill_requests, name, found),
                                             sum_groups(rule->decode_requests, name, found));

        return (struct reading){rule->rank, rule->prefill_requests ? counted : rule->phase,
                                sum_groups(rule->requests, name, found),
                                sum_groups(rule->tokens, name, found), rule->hint};
    }
    return (struct reading){RANK_NONE, PHASE_UNKNOWN, NOT_STATED, NOT_STATED};
}

/* The rules still read the name of a step that the user chose. `name` ends in a NUL. */
static struct reading read_new_name(struct rules *rules, struct text name)
{
    if (rules->user_count == 0)
        return apply_rules(rules, name.data);
    for (size_t i = 0; i < rules->user_count; i++) {
        if (pattern_matches(&rules->users[i], name)) {
            struct reading reading = apply_rules(rules, name.data);

            reading.rank = RANK_USER;
            return reading;
        }
    }
    return (struct reading){RANK_NONE};
}

static uint32_t hash_without_digits(struct text name, struct buffer *scratch)
{
    scratch->size = 0;
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] < '0' || name.data[i] > '9')
            buffer_add_char(scratch, name.data[i]);
    return intern_hash(0, buffer_text(scratch));
}

const struct reading *rules_read_name(struct rules *rules, struct text name)
{
    struct intern *known = &rules->known_names;

    intern_forget_if_full(known, KNOWN_NAMES_LIMIT, KNOWN_BYTES_LIMIT);
    if (known->count == 0)
        memset(&rules->known_models, 0, sizeof rules->known_models);

    size_t count = known->count;
    uint32_t id = intern_add_guessed(known, 0, name, intern_guess_for(&rules->guesses, name));

    if (id == count) {
        ALLOC_GROW(rules->known_readings, rules->known_capacity, id + 1);
        rules->known_readings[id] = read_new_name(rules, intern_text(known, id));
        rules->known_readings[id].hash = intern_hash(0, name);
        rules->known_readings[id].hash_without_digits = hash_without_digits(name, &rules->scratch);
    }
    return &rules->known_readings[id];
}

void rules_free(struct rules *rules)
{
    for (size_t i = 0; i < rules->user_count; i++)
        pattern_free(&rules->users[i]);
    for (struct rule *rule = rules->first, *next; rule; rule = next) {
        next = rule->next;
        regfree(&rule->match);
        free(rule);
    }
    free(rules->users);
    free(rules->known_readings);
    buffer_free(&rules->scratch);
    intern_free(&rules->known_names);
}
