/* The table of the profiler's own advice. */
#include "../read/advice.h"
#include "section_writers.h"

void write_advice(struct section *section)
{
    enum { TOP = 12 };
    static const struct column columns[] = {{"text", "Advice", .key = true}};
    const struct table_spec spec = {"advice", "The profiler's advice", columns, COUNT_OF(columns),
                                    .top = section->is_named ? 0 : TOP};
    struct intern lines = {0};
    struct table table;

    section_warn_of_skipped(section, "advice", advice_read(&lines, section->launch));
    if (lines.count == 0)
        return;
    table_open(&table, &spec, section->writer);
    for (uint32_t i = 0; i < lines.count; i++) {
        table_text(&table, 0, intern_text(&lines, i));
        table_row(&table);
    }
    table_finish(&table);
    section_view(section, "table", spec.title, spec.id, "");
    section_count(section, "advice", (int64_t)lines.count);
    intern_free(&lines);
}
