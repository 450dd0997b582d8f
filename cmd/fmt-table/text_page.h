/* Lines of text for a terminal: coloured, padded and wrapped. All text is escaped already. */
#ifndef TEXT_PAGE_H
#define TEXT_PAGE_H

#include "io/output.h"

enum ink { INK_PLAIN, INK_BOLD, INK_FAINT, INK_WARNING, INK_BAR };

void page_open(struct output *to);

void page_put(enum ink ink, struct text text);
void page_end_line(void);

/* The spaces are written only if something follows them on the line. */
void page_skip(size_t spaces);

/* Finishes a line, however long that makes it. */
void page_line(enum ink ink, struct text text);

/* Finishes a line that has reached `indent`, going on to more lines with that indentation. */
void page_wrap(enum ink ink, struct text text, size_t indent);

#endif
