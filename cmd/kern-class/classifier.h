/* Gives GPU work its class: by its kind, or by the first rule that its name fits. */
#ifndef CLASSIFIER_H
#define CLASSIFIER_H

#include "base/intern.h"
#include "cli/list.h"
#include "stream/models.h"

/* Classes are numbered. These come first, and those that rules name follow. */
enum { CLASS_OTHER, CLASS_MEMCPY, CLASS_MEMSET, CLASS_GRAPH, CLASS_COLLECTIVE };

struct classifier {
    struct intern classes;
    struct rule *rules;
    size_t rule_count, user_rule_count, rule_capacity;
    struct arena arena;

    struct intern known_names; /* emptied when it grows too large */
    uint32_t *known_classes;
    size_t known_capacity;
    struct model_memo known_models;

    struct buffer stem, lower_stem, lower_name;
};

/* Reads the user's rule files, and after them the installed one. */
void classifier_init(struct classifier *classifier, struct list paths);

uint32_t classifier_find(struct classifier *classifier, const struct record *work);

static inline struct text classifier_name(const struct classifier *classifier, uint32_t class_id)
{
    return intern_text(&classifier->classes, class_id);
}

void classifier_free(struct classifier *classifier);

#endif
