/* The notes of all sources: each text once, with how often it came. */
#ifndef NOTEBOOK_H
#define NOTEBOOK_H

#include "roster.h"

#define NOTEBOOK_TABLE "notes"

enum level { LEVEL_INCOMPLETE, LEVEL_WARNING, LEVEL_INFO };

struct notebook {
    struct intern texts; /* in the scope of their level */
    struct entry *entries;
    size_t capacity;
    size_t mention_count, mention_capacity;
    uint32_t *mentions; /* the entries of the source that is being read */
};

/* Takes a `note` of the source that is being read, whose rank may be yet to come. */
void notebook_add(struct notebook *book, enum level level, struct text text);
void notebook_add_record(struct notebook *book, const struct json *note);
void notebook_end_source(struct notebook *book, const struct source *source);

/* Takes a row of the notebook's table. */
void notebook_add_row(struct notebook *book, const struct json *row, const struct source *first);

/* Writes the few notes that a person should see, and the table of them all. The book is spent. */
void notebook_write(struct notebook *book, const struct roster *roster, struct writer *writer);

void notebook_free(struct notebook *book);

#endif
