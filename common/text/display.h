/* Text from a profile, made safe to show. */
#ifndef TEXT_DISPLAY_H
#define TEXT_DISPLAY_H

#include "base/buffer.h"

/* Appends the text with its controls and malformed bytes as \n, \x1b, \u202e and so on. */
void display_escape(struct buffer *out, struct text text);

/* If the buffer is longer than `size`, cuts it there, between two characters, and adds "…". */
void display_abridge(struct buffer *out, size_t size);

#endif
