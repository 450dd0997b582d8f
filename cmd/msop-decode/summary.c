/* What every report opens with: the verdict, the operator, and the pipes behind the verdict. */
#include "operation.h"
#include "timeline.h"
#include "verdict.h"

static void write_pipes(struct section *section, const struct activity *activity)
{
    activity_write(activity, section->writer);
    section_start_view(section, "bars", "Units and pipes", "pipes");
    writer_string(section->writer, "series", "core");
    writer_string(section->writer, "label", "pipe");
    writer_string(section->writer, "value", "median");
    writer_string(section->writer, "low", "min");
    writer_string(section->writer, "high", "max");
    writer_int(section->writer, "max", 1);
    writer_finish(section->writer);
}

void write_summary(struct section *section, struct timelines *timelines)
{
    const struct replay *basics = operation_replay(section->launch);
    struct activity activity;

    activity_read(&activity, section->launch);
    launch_forget_trees(section->launch);
    if (activity.simulated)
        timelines_measure(timelines, section, &activity);
    spreads_settle(&activity.pipes);
    verdict_write(section, basics, &activity);
    if (activity.simulated || operation_is_known(section->launch, basics)) {
        operation_write(section, basics, &activity);
        section_view(section, "cards", "Operator", "op");
    }
    if (activity.pipes.count)
        write_pipes(section, &activity);
    if (activity.odd)
        writer_warning(
            section->writer, "odd_values",
            "the summary leaves out %lld Pipe row%s whose values do not fit the headings",
            (long long)activity.odd, number_plural(activity.odd));
    activity_free(&activity);
}
