#include "section.h"

#include <ctype.h>

#include "base/error.h"
#include "table/view.h"

void section_start_view(struct section *section, const char *type, const char *title,
                        const char *tables, const char *roles)
{
    char field[32], value[64];

    writer_start_view(section->writer, section->page, type, title, tables);
    for (int size; sscanf(roles, " %31[^=]=%63s%n", field, value, &size) == 2; roles += size) {
        if (isalpha((unsigned char)*value))
            writer_string(section->writer, field, value);
        else
            writer_json(section->writer, field, text_of(value));
    }
    section->is_available = true;
}

void section_view(struct section *section, const char *type, const char *title, const char *tables,
                  const char *roles)
{
    section_start_view(section, type, title, tables, roles);
    writer_finish(section->writer);
}

void section_count(struct section *section, const char *name, int64_t count)
{
    if (section->evidence_count == EVIDENCE_LIMIT)
        BUG("too much evidence for one section");
    section->evidence[section->evidence_count++] = (struct evidence){name, count};
}

void section_warn_of_skipped(struct section *section, const char *where, int64_t count)
{
    if (count)
        writer_warning(section->writer, "odd_values",
                       "%s: left out %lld value%s of an unexpected shape", where, (long long)count,
                       number_plural(count));
}
