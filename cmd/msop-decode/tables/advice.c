/* The table of the profiler's own advice. */
#include "../read/advice.h"
#include "section_writers.h"

void write_advice(struct section *section)
{
    enum { TOP = 12 };
    struct rows rows = {section->writer,
                        {"advice", "The profiler's advice", .top = section->is_named ? 0 : TOP}};
    struct intern lines = {0};

    section_warn_of_skipped(section, "advice", advice_read(&lines, section->launch));
    if (lines.count == 0)
        return;
    for (uint32_t i = 0; i < lines.count; i++) {
        PUT(&rows, cell_of_text(intern_text(&lines, i)), "text", "Advice", .key = true);
        rows_next(&rows);
    }
    rows_finish(&rows);
    section_view(section, "table", rows.spec.title, rows.spec.id, "");
    section_count(section, "advice", (int64_t)lines.count);
    intern_free(&lines);
}
