#include "section.h"

#include "base/error.h"
#include "table/view.h"

void section_start_view(struct section *section, const char *type, const char *title,
                        const char *tables)
{
    writer_start_view(section->writer, section->page, type, title, tables);
    section->is_available = true;
}

void section_count(struct section *section, const char *name, int64_t count)
{
    struct evidence *evidence = section->evidence;

    while (evidence->name && strcmp(evidence->name, name) != 0)
        if (++evidence == section->evidence + EVIDENCE_LIMIT)
            BUG("too much evidence for one section");
    *evidence = (struct evidence){name, count};
}

void section_explain(struct section *section, const char *format, ...)
{
    va_list arguments;

    section->reason.size = 0;
    va_start(arguments, format);
    buffer_vprintf(&section->reason, format, arguments);
    va_end(arguments);
}
