/* The notes of all sources: each text once, with how often it came. */
#ifndef MERGED_NOTES_H
#define MERGED_NOTES_H

#include "source_list.h"

#define NOTES_TABLE "notes"

/* Takes a `note`, a `finding` or a row of the table `notes`, which came `count` times. */
void notes_add(const struct json *note, int64_t count, const struct source *first);
void notes_warn(const char *code, const char *text, const struct source *source);

/* Writes the few notes that a person should see, and the table of them all. No note may follow. */
void notes_write(struct writer *writer);

#endif
