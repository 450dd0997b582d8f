/* Tells from a name whether it marks a step, and what it says of that step or of iterations. */
#ifndef RULES_H
#define RULES_H

#include "base/buffer.h"
#include "base/intern.h"
#include "base/pattern.h"
#include "cli/list.h"
#include "stream/models.h"

/* Of the marks in a source, only those of the highest rank count. */
enum rank { RANK_NONE, RANK_FALLBACK, RANK_RULE, RANK_USER };

enum phase { PHASE_UNKNOWN, PHASE_PREFILL, PHASE_DECODE, PHASE_MIXED, PHASE_IDLE };

extern const char *const phase_names[PHASE_IDLE + 1];

/* What a name that marks no step tells the search for iterations. */
enum hint { HINT_NONE, HINT_ITERATION, HINT_LAYER, HINT_HOST };

enum { NOT_STATED = -1 };

struct reading {
    enum rank rank;
    enum phase phase;
    int64_t requests, tokens; /* or NOT_STATED */
    enum hint hint;
    uint32_t hash, hash_without_digits; /* of the name */
};

struct rules {
    struct pattern *users; /* from --step */
    size_t user_count;
    struct rule *first, **last;

    struct intern known_names; /* emptied when it grows too large */
    struct intern_guesses guesses;
    struct model_memo known_models;
    struct reading *known_readings;
    size_t known_capacity;
    struct buffer scratch;
};

/* Compiles the user's patterns, and reads the user's rule files and then the installed one. */
void rules_init(struct rules *rules, struct list patterns, struct list paths);

/* A reading lasts until the next call. */
const struct reading *rules_read_name(struct rules *rules, struct text name);

static inline const struct reading *rules_read_event(struct rules *rules,
                                                     const struct record *event)
{
    uint32_t *id = model_memo_find(&rules->known_models, event, FIELD_BIT(FIELD_NAME));

    if (*id == MEMO_NONE)
        *id = (uint32_t)(rules_read_name(rules, record_text(event, FIELD_NAME)) -
                         rules->known_readings);
    return &rules->known_readings[*id];
}

void rules_free(struct rules *rules);

#endif
