/* The simulator's figures by instruction and by line, as frames and as CSV files. */
#include "emit.h"
#include "msop.h"

/* The instructions of a line, or one alone. A bit for each. */
typedef unsigned selection;

enum { LINE_COUNT = 8 };

static selection of_line(int line)
{
    selection chosen = 0;

    for (size_t i = 0; i < PROGRAM_SIZE; i++)
        chosen |= program[i].line == line ? 1U << i : 0;
    return chosen;
}

struct cost {
    int64_t calls, cycles;
    int index;
};

static struct cost cost_of(const struct launch *launch, size_t core, selection chosen, int index)
{
    struct cost cost = {.index = index};

    for (size_t i = 0; i < PROGRAM_SIZE; i++) {
        if (chosen >> i & 1) {
            cost.calls += TILES;
            cost.cycles += launch->simulated[core].cycles[i];
        }
    }
    return cost;
}

static int costliest_first(const void *left, const void *right)
{
    const struct cost *a = left, *b = right;

    return a->cycles != b->cycles ? (a->cycles < b->cycles ? 1 : -1) : a->index - b->index;
}

static void add_cost_cells(struct buffer *out, const struct launch *launch, struct cost cost)
{
    emit(out, "%" PRId64 ",%" PRId64 ",%.2f", cost.calls, cost.cycles,
         (double)cost.cycles / (double)chips[launch->chip].mhz);
}

void csv_add_instructions(struct buffer *out, const struct launch *launch, size_t core)
{
    struct cost costs[PROGRAM_SIZE];

    for (int i = 0; i < PROGRAM_SIZE; i++)
        costs[i] = cost_of(launch, core, 1U << i, i);
    qsort(costs, PROGRAM_SIZE, sizeof *costs, costliest_first);
    emit(out, "instr,addr,pipe,call_count,cycles,running_time(us),detail\n");
    for (size_t i = 0; i < PROGRAM_SIZE; i++) {
        const struct instruction *instruction = &program[costs[i].index];

        emit(out, "%s,%zu,%s,", instruction->name, instruction_address((size_t)costs[i].index),
             pipe_names[instruction->pipe]);
        add_cost_cells(out, launch, costs[i]);
        emit(out, ",'%s'\n", instruction->detail);
    }
}

void csv_add_lines(struct buffer *out, const struct launch *launch, size_t core)
{
    struct cost costs[LINE_COUNT];

    for (int line = 0; line < LINE_COUNT; line++)
        costs[line] = cost_of(launch, core, of_line(line), line);
    qsort(costs, LINE_COUNT, sizeof *costs, costliest_first);
    emit(out, "code,call_count,cycles,running_time(us)\n");
    for (size_t i = 0; i < LINE_COUNT && costs[i].calls > 0; i++) {
        emit(out, "%s:%d,", program_path, costs[i].index);
        add_cost_cells(out, launch, costs[i]);
        emit(out, "\n");
    }
}

static void start_frame(struct buffer *out, const struct launch *launch)
{
    emit(out, "{'Cores':[");
    for (size_t core = 0; core < launch->core_count; core++)
        emit(out, "'%s',", launch->simulated[core].name);
    emit(out, "],");
}

static void end_row(struct buffer *out, const struct launch *launch, selection chosen)
{
    emit(out, "'Cycles':[");
    for (size_t core = 0; core < launch->core_count; core++)
        emit(out, "%" PRId64 ",", cost_of(launch, core, chosen, 0).cycles);
    emit(out, "],'Instructions Executed':[");
    for (size_t core = 0; core < launch->core_count; core++)
        emit(out, "%" PRId64 ",", cost_of(launch, core, chosen, 0).calls);
    emit(out, "]},");
}

static void add_lines(struct buffer *out, const struct launch *launch)
{
    start_frame(out, launch);
    emit(out, "'Files':[{'Lines':[");
    for (int line = LINE_COUNT - 1; line > 0; line--) {
        if (!of_line(line))
            continue;
        emit(out, "{'Line':%d,'Address Range':[", line);
        for (size_t i = 0; i < PROGRAM_SIZE; i++) {
            if (program[i].line != line)
                continue;
            emit(out, "['0x%zx',", instruction_address(i));
            while (i + 1 < PROGRAM_SIZE && program[i + 1].line == line)
                i++;
            emit(out, "'0x%zx'],", instruction_address(i));
        }
        emit(out, "],");
        end_row(out, launch, of_line(line));
    }
    emit(out,
         "],'Source':'%s'}],'Files Dtype':{'Lines':{'Address Range':0,'Cycles':1,'Instructions "
         "Executed':1,'Line':1}}}",
         program_path);
}

static void add_instructions(struct buffer *out, const struct launch *launch)
{
    start_frame(out, launch);
    emit(out, "'Instructions':[");
    for (size_t i = 0; i < PROGRAM_SIZE; i++) {
        emit(out, "{'Address':'0x%zx','AscendC Inner Code':'%s:%d','Pipe':'%s','Source':'%s%s%s',",
             instruction_address(i), program_path, program[i].line, pipe_names[program[i].pipe],
             program[i].name, program[i].detail[0] ? " " : "", program[i].detail);
        end_row(out, launch, 1U << i);
    }
    emit(out, "],'Instructions Dtype':{'Instructions':{'Address':3,'AscendC Inner "
              "Code':3,'Cycles':1,'Instructions Executed':1,'Pipe':3,'Source':3}}}");
}

void frames_add_simulator(struct buffer *out, const struct launch *launch)
{
    static void (*const adders[])(struct buffer *, const struct launch *) = {
        trace_add_merged, add_lines, add_instructions};
    struct buffer content = {0};

    frame_add(out, 1, program_path, text_of(program_text));
    for (size_t i = 0; i < COUNT_OF(adders); i++) {
        content.size = 0;
        adders[i](&content, launch);
        frame_add(out, 2 + (int)i, NULL, buffer_text(&content));
    }
    buffer_free(&content);
}
