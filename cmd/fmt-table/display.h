/* Text as a terminal shows it. Widths are in its columns, and apply to text that is escaped. */
#ifndef DISPLAY_H
#define DISPLAY_H

#include "text/display.h"

#define ELLIPSIS "…"

/* Call it once. It makes widths the same in every locale. */
void display_init(void);

/* Escaped, in quotes if a space begins or ends it, and as "(unnamed)" if it is empty. */
void display_name(struct buffer *out, struct text name);

size_t display_width(struct text text);

/* As much of the start, or of the end, as fits. */
struct text display_head(struct text text, size_t width);
struct text display_tail(struct text text, size_t width);

/* Takes the words that fit from the front, or part of a word if none does. Never takes nothing. */
struct text display_take_line(struct text *text, size_t width);

void display_repeat(struct buffer *out, const char *piece, size_t count);

#endif
