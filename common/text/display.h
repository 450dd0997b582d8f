/* Text from a profile, made safe to show, and measured in the columns of a terminal. */
#ifndef TEXT_DISPLAY_H
#define TEXT_DISPLAY_H

#include "base/buffer.h"

#define ELLIPSIS "…"

/* Takes widths from the C library rather than our short table, whatever the user's locale. */
void display_init(void);

/* Appends the text with its controls and malformed bytes as \n, \x1b, \u202e and so on. */
void display_escape(struct buffer *out, struct text text);

/* Escaped, in quotes if a space begins or ends it, and as "(unnamed)" if it is empty. */
void display_name(struct buffer *out, struct text name);

size_t display_width(struct text text);

/* As much of the start, or of the end, as fits. */
struct text display_head(struct text text, size_t width);
struct text display_tail(struct text text, size_t width);

/* Takes the words that fit from the front, or part of a word if none does. Never takes nothing. */
struct text display_take_line(struct text *text, size_t width);

void display_repeat(struct buffer *out, const char *piece, size_t count);

/* If the buffer is longer than `size`, cuts it there, between two characters, and adds "…". */
void display_abridge(struct buffer *out, size_t size);

#endif
