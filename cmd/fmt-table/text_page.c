#include "text_page.h"

#include "text/display.h"

static const char *const ink_codes[] = {
    [INK_BOLD] = "\033[1m",
    [INK_FAINT] = "\033[2m",
    [INK_WARNING] = "\033[1;33m",
    [INK_BAR] = "\033[36m",
};

void page_put(struct page *page, enum ink ink, struct text text)
{
    struct buffer *out = &page->output->buffer;
    bool colored = page->settings->color && ink != INK_PLAIN;

    if (text.size == 0)
        return;
    display_repeat(out, " ", page->owed);
    page->owed = 0;
    if (colored)
        buffer_add_string(out, ink_codes[ink]);
    buffer_add(out, text);
    if (colored)
        buffer_add_string(out, "\033[0m");
}

void page_end_line(struct page *page)
{
    page->owed = 0;
    buffer_add_char(&page->output->buffer, '\n');
    output_drain(page->output);
}

void page_line(struct page *page, enum ink ink, struct text text)
{
    page_put(page, ink, text);
    page_end_line(page);
}

void page_wrap(struct page *page, enum ink ink, struct text text, size_t indent)
{
    enum { NARROWEST = 16, WIDTH_WITHOUT_PAGE = 100 };
    size_t width = page->settings->width ? page->settings->width : WIDTH_WITHOUT_PAGE;
    size_t room = width > indent + NARROWEST ? width - indent : NARROWEST;

    if (page->settings->wide)
        room = SIZE_MAX;
    for (;;) {
        page_line(page, ink, display_take_line(&text, room));
        if (text.size == 0)
            return;
        page_skip(page, indent);
    }
}

void page_paragraph(struct page *page, enum ink ink, struct text text)
{
    page_wrap(page, ink, text, 0);
}
