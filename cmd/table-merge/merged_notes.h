/* The notes of all sources: each text once, with how often it came. */
#ifndef MERGED_NOTES_H
#define MERGED_NOTES_H

#include "source_list.h"

#define NOTES_TABLE "notes"

struct merged_notes {
    struct intern texts; /* in the scope of their level */
    struct intern codes;
    struct entry *entries;
    size_t capacity;
};

/* Takes a `note` or a `finding`. */
void notes_add_record(struct merged_notes *notes, const struct json *note,
                      const struct source *source);
void notes_warn(struct merged_notes *notes, const char *code, const char *text,
                const struct source *source);

/* Takes a row of the table `notes`. */
void notes_add_row(struct merged_notes *notes, const struct json *row, const struct source *first);

/* Writes the few notes that a person should see, and the table of them all. No note may follow. */
void notes_write(struct merged_notes *notes, const struct source_list *sources,
                 struct writer *writer);

void notes_free(struct merged_notes *notes);

#endif
