/* The three dialects of trace.json. Times are microseconds, whatever displayTimeUnit says. */
#include "emit.h"
#include "msop.h"

#define HEAD "{'displayTimeUnit':'ns','profilingType':'op','schemaVersion':1,'traceEvents':["

/* Each pipe's busy time is one slice: loads come first in their block, and the rest last. */
static void add_unit(struct buffer *out, const struct launch *launch, size_t block,
                     const struct unit *unit)
{
    bool shares_core = launch->type == OP_VECTOR;
    size_t core = block % launch->core_count;
    bool is_second = shares_core ? core % 2 : strcmp(unit->name, "vector1") == 0;

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        int64_t dur_ns = unit->busy[pipe] * 1000 / chips[launch->chip].mhz;
        int64_t start_ns = unit->start_ns + (pipe == MTE2 ? 0 : unit->dur_ns - dur_ns);

        if (dur_ns > 0)
            emit(out, "{'dur':%.3f,'name':'%s','ph':'X','pid':'core%zu.%s','tid':'%s','ts':%.3f},",
                 micros(dur_ns), pipe_names[pipe], shares_core ? core / 2 : core,
                 unit->is_cube ? "cubecore"
                 : is_second   ? "veccore1"
                               : "veccore0",
                 pipe_names[pipe], micros(start_ns));
    }
}

void trace_add_pipes(struct buffer *out, const struct launch *launch)
{
    emit(out, HEAD);
    for (size_t i = 0; i < launch->block_count; i++) {
        for (size_t k = 0; k < launch->unit_count; k++)
            add_unit(out, launch, i, &launch->blocks[i].units[k]);
    }
    emit(out, "]}");
}

static void start_event(struct buffer *out, const struct slice *slice, char phase, int64_t ns)
{
    const struct instruction *instruction = &program[slice->instruction];

    emit(
        out,
        "{'args':{'code':'%s:%d','detail':'%s','pc_addr':'0x%zx'},'name':'%s','ph':'%c','ts':%.3f,",
        program_path, instruction->line, instruction->detail,
        instruction_address(slice->instruction), instruction->name, phase, micros(ns));
    if (phase == 'X')
        emit(out, "'dur':%.3f,", micros(slice->dur_ns));
}

static void end_event(struct buffer *out, const struct launch *launch, const struct slice *slice)
{
    emit(out, "'pid':'%s','tid':'%s'},", launch->simulated[slice->core].name,
         pipe_names[program[slice->instruction].pipe]);
}

/* 's' for an instruction that sets a flag, 't' for one that waits for it, and otherwise 0. */
static char flow_phase(const struct slice *slice)
{
    const char *name = program[slice->instruction].name;

    return (char)(strcmp(name, "SET_FLAG") == 0 ? 's' : strcmp(name, "WAIT_FLAG") == 0 ? 't' : 0);
}

static void start_flow(struct buffer *out, const struct slice *slice, size_t id)
{
    emit(out, "{'cat':'MTE2ToVECTOR','id':'%zu','name':'flow','ph':'%c','ts':%.3f,", id,
         flow_phase(slice), micros(slice->start_ns));
}

/* Real events are in no order. These go backwards, but for the two ends of a slice. */
void trace_add_merged(struct buffer *out, const struct launch *launch)
{
    emit(out, HEAD);
    for (size_t i = launch->slice_count; i-- > 0;) {
        const struct slice *slice = &launch->slices[i];

        start_event(out, slice, flow_phase(slice) ? 'B' : 'X', slice->start_ns);
        end_event(out, launch, slice);
        if (flow_phase(slice)) {
            start_event(out, slice, 'E', slice->start_ns + slice->dur_ns);
            end_event(out, launch, slice);
            start_flow(out, slice, i / PROGRAM_SIZE);
            end_event(out, launch, slice);
        }
    }
    emit(out, "]}");
}

/* A process is a pipe here. Flows give it as a string, and their ids restart in every file. */
void trace_add_core(struct buffer *out, const struct launch *launch, size_t core)
{
    static const int pids[PIPE_COUNT] = {10, 30, 40, 50, 60, 70, 80};
    const size_t count = (size_t)TILES * PROGRAM_SIZE;

    emit(out, HEAD);
    for (size_t i = 0; i < count; i++) {
        const struct slice *slice = &launch->slices[core * count + i];
        int pid = pids[program[slice->instruction].pipe];

        start_event(out, slice, 'X', slice->start_ns);
        emit(out, "'pid':%d,'tid':1},", pid);
        if (flow_phase(slice)) {
            start_flow(out, slice, i / PROGRAM_SIZE);
            emit(out, "'pid':'%d','tid':'1'},", pid);
        }
    }
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        emit(out, "{'args':{'name':'%s'},'name':'process_name','ph':'M','pid':%d},",
             pipe_names[pipe], pids[pipe]);
        emit(out, "{'args':{'name':'%s_1'},'name':'thread_name','ph':'M','pid':%d,'tid':1},",
             pipe_names[pipe], pids[pipe]);
    }
    emit(out, "]}");
}
