#include "section.h"

#include "base/error.h"

void section_start_view(struct section *section, const char *type, const char *title,
                        const char *tables)
{
    struct writer *writer = section->writer;

    writer_start(writer, KIND_VIEW);
    writer_string(writer, "page", section->page);
    writer_string(writer, "type", type);
    writer_string(writer, "title", title);

    struct buffer *out = writer_key(writer, "tables");

    buffer_add_char(out, '[');
    for (size_t size; (size = strcspn(tables, " ")) > 0; tables += size + (tables[size] == ' ')) {
        json_add_string(out, (struct text){tables, size});
        if (tables[size])
            buffer_add_char(out, ',');
    }
    buffer_add_char(out, ']');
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
