#include "summary.h"

#include "base/alloc.h"
#include "cells.h"

void summary_read(struct summary *summary, struct timelines *timelines)
{
    struct launch *launch = summary->section.launch;

    summary->replay = operation_replay(launch);
    summary->operation = operation_read(summary->replay);
    activity_read(&summary->activity, launch);
    launch_forget_trees(launch);
    if (summary->activity.simulated)
        timelines_measure(timelines, &summary->section, &summary->activity);
    distributions_sort(&summary->activity.pipes);
    distributions_sort(&summary->activity.busy);
}

static void write_operation(struct summary *summary)
{
    enum { NAME, SOC, TYPE, KIND, DURATION, BLOCKS, MIX_BLOCKS, DEVICE, PID, CLOCK, RATED };
    enum { THROTTLED = RATED + 1, STEM, CORE_TYPE, SIMULATED };
    struct section *section = &summary->section;
    const struct operation *op = &summary->operation;
    const char *kind = operation_kind(op, summary->replay), *folder = section->launch->kernel;
    struct text name = op->fields[OP_NAME].size || !folder ? op->fields[OP_NAME] : text_of(folder);
    const struct column columns[] = {
        [NAME] = {"name", "Kernel", .key = true},
        [SOC] = {"soc", "Chip"},
        [TYPE] = {"op_type", "Type"},
        [KIND] = {"kernel_kind", "Kind", .detail = !kind || text_is(op->fields[OP_TYPE], kind)},
        [DURATION] = {"dur_ns", "Duration", "ns"},
        [BLOCKS] = {"block_dim", "Blocks"},
        [MIX_BLOCKS] = {"mix_block_dim", "Vector blocks"},
        [DEVICE] = {"device", "Device"},
        [PID] = {"process", "Process", .detail = true},
        [CLOCK] = {"clock_mhz", "Clock", "MHz"},
        [RATED] = {"rated_mhz", "Rated clock", "MHz"},
        [THROTTLED] = {"throttled", "Throttled", .help = "the clock is at most 95% of its rating",
                       .detail = true},
        [STEM] = {"stem", "Stem", .help = "the name without what a rebuild changes",
                  .detail = true},
        [CORE_TYPE] = {"core_type", "Cores", .detail = true},
        [SIMULATED] = {summary->activity.simulated ? "simulated" : NULL, "Simulated"},
    };
    const struct table_spec spec = {"op", "Operator", columns, COUNT_OF(columns), .layout = "card"};
    struct table table;

    table_open(&table, &spec, section->writer);
    table_text_if_any(&table, NAME, name);
    table_text_if_any(&table, STEM, kernel_stem(name));
    table_text_if_any(&table, SOC, op->fields[OP_SOC]);
    table_text_if_any(&table, TYPE, op->fields[OP_TYPE]);
    put_string(&table, KIND, kind);
    table_text_if_any(&table, CORE_TYPE,
                      kind ? (struct text){kind, strcspn(kind, "-")} : op->fields[OP_TYPE]);
    if (op->has_duration || summary->activity.span_ns > 0)
        table_int(&table, DURATION, op->has_duration ? op->dur_ns : summary->activity.span_ns);
    else if (op->fields[OP_DURATION].size)
        writer_warning(section->writer, "odd_values",
                       "the task's duration, '%.*s', is no time and is left out",
                       TEXT_BRIEF(op->fields[OP_DURATION]));
    for (size_t field = OP_BLOCKS; field <= OP_RATED; field++)
        if (!text_is(op->fields[field], "-1"))
            table_cell(&table, BLOCKS + field - OP_BLOCKS, value_cell(op->fields[field]));
    if (op->has_clock)
        table_truth(&table, THROTTLED, op->is_throttled);
    table_truth(&table, SIMULATED, true);
    table_row(&table);
    table_finish(&table);
    section_view(section, "cards", spec.title, spec.id, "");
}

static void set_busy(struct table *table, size_t column, const struct activity *activity,
                     const struct distribution *pipe)
{
    uint32_t id = intern_find(&activity->busy.names, pipe->scope, pipe->name);

    if (id != INTERN_NONE)
        put_number(table, column, round(activity->busy.items[id].mean));
}

static void write_pipes(struct section *section, const struct activity *activity)
{
    enum { CORE, PIPE, MEDIAN, MIN, MAX, BUSY, COUNT, SHARE_OF, BASIS, PIPE_ID, SIMULATED };
    const struct column columns[] = {
        [CORE] = {"core", "Cores", .key = true},
        [PIPE] = {"pipe", "Pipe", .key = true},
        [MEDIAN] = {"median", "Median", "share"},
        [MIN] = {"min", "Least", "share"},
        [MAX] = {"max", "Most", "share"},
        [BUSY] = {"busy_ns", "Busy", "ns", .help = "the mean time on one sub-core of one block",
                  .overlaps = true},
        [COUNT] = {"measured", "Measured",
                   .help = "how many sub-cores of all blocks gave a figure"},
        [SHARE_OF] = {"share_of", "Of", .detail = true},
        [BASIS] = {"basis", "Basis", .detail = true},
        [PIPE_ID] = {"pipe_id", "Pipe id", .detail = true},
        [SIMULATED] = {activity->simulated ? "simulated" : NULL, "Simulated", .detail = true},
    };
    char *title = alloc_printf("Units and pipes: %s of %s",
                               activity->basis == OF_CYCLES ? "share" : "active share",
                               basis_phrases[activity->basis]);
    const struct table_spec spec = {"pipes", title, columns, COUNT_OF(columns)};
    struct buffer id = {0};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (uint32_t core = 0; core < CORE_KINDS; core++) {
        for (size_t i = 0; i < activity->pipes.count; i++) {
            const struct distribution *pipe = &activity->pipes.items[i];

            if (pipe->scope != core)
                continue;
            table_text(&table, CORE, text_of(core_kind_names[core]));
            table_text(&table, PIPE, pipe->name);
            table_real(&table, MEDIAN, seven_digits(pipe->median));
            table_real(&table, MIN, seven_digits(pipe->min));
            table_real(&table, MAX, seven_digits(pipe->max));
            set_busy(&table, BUSY, activity, pipe);
            table_int(&table, COUNT, (int64_t)pipe->count);
            table_text(&table, SHARE_OF, text_of(basis_phrases[activity->basis]));
            table_text(&table, BASIS, text_of(basis_names[activity->basis]));
            buffer_add_lower(&id, pipe->name);
            table_say(&table, PIPE_ID, &id);
            table_truth(&table, SIMULATED, true);
            table_row(&table);
        }
    }
    table_finish(&table);
    section_start_view(section, "bars", "Units and pipes", "pipes",
                       "series=core label=pipe value=median low=min high=max");
    writer_int(section->writer, "max", 1);
    writer_finish(section->writer);
    buffer_free(&id);
    free(title);
}

void summary_write(struct summary *summary)
{
    struct activity *activity = &summary->activity;

    if (activity->simulated || summary->operation.is_known)
        write_operation(summary);
    if (activity->pipes.count)
        write_pipes(&summary->section, activity);
    if (activity->skipped)
        writer_warning(
            summary->section.writer, "odd_values",
            "the summary leaves out %lld Pipe row%s whose values do not fit the headings",
            (long long)activity->skipped, number_plural(activity->skipped));
    activity_free(activity);
}
