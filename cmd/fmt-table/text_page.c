#include "text_page.h"

#include "settings.h"
#include "text/display.h"

static const char *const ink_codes[] = {
    [INK_BOLD] = "\033[1m",
    [INK_FAINT] = "\033[2m",
    [INK_WARNING] = "\033[1;33m",
    [INK_BAR] = "\033[36m",
};

static struct output *output;
static size_t owed; /* spaces */

void page_open(struct output *to)
{
    output = to;
}

void page_skip(size_t spaces)
{
    owed += spaces;
}

void page_put(enum ink ink, struct text text)
{
    struct buffer *out = &output->buffer;
    bool colored = settings.color && ink != INK_PLAIN;

    if (text.size == 0)
        return;
    display_repeat(out, " ", owed);
    owed = 0;
    if (colored)
        buffer_add_string(out, ink_codes[ink]);
    buffer_add(out, text);
    if (colored)
        buffer_add_string(out, "\033[0m");
}

void page_end_line(void)
{
    owed = 0;
    buffer_add_char(&output->buffer, '\n');
    output_drain(output);
}

void page_line(enum ink ink, struct text text)
{
    page_put(ink, text);
    page_end_line();
}

void page_wrap(enum ink ink, struct text text, size_t indent)
{
    enum { NARROWEST = 16, WIDTH_WITHOUT_PAGE = 100 };
    size_t width = settings.width ? settings.width : WIDTH_WITHOUT_PAGE;
    size_t room = width > indent + NARROWEST ? width - indent : NARROWEST;

    if (settings.wide)
        room = SIZE_MAX;
    for (;;) {
        page_line(ink, display_take_line(&text, room));
        if (text.size == 0)
            return;
        page_skip(indent);
    }
}
