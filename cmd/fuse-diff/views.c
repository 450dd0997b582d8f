/* The `view` records, by which fmt-html draws the tables. */
#include "report.h"
#include "table/view.h"

void report_views(const struct sides *sides, struct writer *writer)
{
    const char *labels[] = {sides->of[SIDE_A].label, sides->of[SIDE_B].label};
    const char *findings[] = {"fusions", "differences"};

    writer_start_view(writer, "summary", "cards", NULL, "verdict");
    writer_finish(writer);
    writer_start_view(writer, "summary", "alignment", NULL, "alignment");
    writer_strings(writer, "sides", labels, COUNT_OF(labels));
    writer_strings(writer, "findings", findings, COUNT_OF(findings));
    writer_finish(writer);
}
