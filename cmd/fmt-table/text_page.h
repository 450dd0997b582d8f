/* Lines of text for a terminal: coloured, padded and wrapped. All text is escaped already. */
#ifndef TEXT_PAGE_H
#define TEXT_PAGE_H

#include "io/output.h"
#include "settings.h"

enum ink { INK_PLAIN, INK_BOLD, INK_FAINT, INK_WARNING, INK_BAR };

struct page {
    struct output *output;
    const struct settings *settings;
    size_t owed; /* spaces, which are written only if something follows them on the line */
};

void page_put(struct page *page, enum ink ink, struct text text);
void page_end_line(struct page *page);

static inline void page_skip(struct page *page, size_t spaces)
{
    page->owed += spaces;
}

/* Finishes a line, however long that makes it. */
void page_line(struct page *page, enum ink ink, struct text text);

/* Finishes a line that has reached `indent`, going on to more lines with that indentation. */
void page_wrap(struct page *page, enum ink ink, struct text text, size_t indent);

/* Whole lines, wrapped to the page. */
void page_paragraph(struct page *page, enum ink ink, struct text text);

#endif
