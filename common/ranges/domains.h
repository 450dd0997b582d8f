/* The domains that a user chose, held against those that a source turns out to have. */
#ifndef RANGES_DOMAINS_H
#define RANGES_DOMAINS_H

#include "base/intern.h"
#include "stream/filter.h"

#define OPTION_DOMAIN(list) OPTION_LIST('d', "domain", list, "only the ranges of these domains")

/* Set `wanted`, and leave the rest zero. An empty list chooses every domain. */
struct domain_choice {
    const struct list *wanted;
    struct intern seen;
    bool *chosen;
    size_t capacity;
};

bool domain_choice_lookup(struct domain_choice *choice, struct text domain);

/* Whether the record is a range of a chosen domain. It must be shown every record. */
static inline bool domain_choice_takes(struct domain_choice *choice, const struct record *record)
{
    if (choice->wanted->count == 0)
        return record->kind == KIND_RANGE;
    if (record->kind == KIND_DOMAIN || record->kind == KIND_MARK)
        domain_choice_lookup(choice, record->kind == KIND_MARK ? record_domain(record)
                                                               : record_text(record, FIELD_NAME));
    return record->kind == KIND_RANGE && domain_choice_lookup(choice, record_domain(record));
}

/*
 * At the end of a source: warns of each chosen domain that it lacked, and frees the choice. Returns
 * false if it lacked them all, or with `required` dies. Either way the user learns which it has.
 */
bool domain_choice_finish(struct domain_choice *choice, struct filter *filter, bool required);

#endif
