#include "operator_truth.h"

#include "base/alloc.h"
#include "emit.h"

#define ROW(table) "{'kind':'row','table':'" table "',"

static void add_block(struct buffer *out, const struct launch *launch, size_t id)
{
    static const char *const accesses[] = {[ACCESS_READ] = "Read", "Write", "Total"};
    const struct block *block = &launch->blocks[id];

    for (size_t k = 0; k < launch->unit_count; k++)
        emit(out, ROW("block_durations") "'block':%zu,'subcore':'%s','dur_ns':%" PRId64 "}\n", id,
             block->units[k].name, block->units[k].dur_ns);
    for (const struct path *path = path_next(launch, NULL); path; path = path_next(launch, path))
        emit(out,
             ROW("memory_paths") "'block':%zu,'path':%d,'from':'%s','to':'%s','requests':%" PRId64
                                 "}\n",
             id, path->id, path->from, path->to, path_requests(launch, block, path));
    for (enum access access = launch->chip == CHIP_310P ? ACCESS_ANY : ACCESS_READ;
         access <= ACCESS_ANY; access++) {
        struct lookups l2 = l2_lookups(block->units, launch->unit_count, access);

        emit(out,
             ROW("cache") "'block':%zu,'name':'L2 Cache %s','hits':%" PRId64 ",'misses':%" PRId64
                          "}\n",
             id, accesses[access], l2.hits, l2.misses);
    }
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

/*
 * The share for which a pipe is busy, over the units of one kind: of their own time, or of the
 * task's, as for the CSV files of a mix kernel.
 */
static void add_pipe(struct buffer *out, const struct launch *launch, bool on_cubes, int pipe,
                     bool of_task)
{
    const char *core = launch->type == OP_WHOLE_CORE ? "AI" : on_cubes ? "cube" : "vector";
    double task_cycles = (double)(launch->dur_ns * chips[launch->chip].mhz) / 1000;
    double *shares = alloc_zeroed(launch->block_count * MAX_UNITS, sizeof *shares);
    size_t count = 0;

    for (size_t i = 0; i < launch->block_count; i++) {
        for (size_t k = 0; k < launch->unit_count; k++) {
            const struct unit *unit = &launch->blocks[i].units[k];

            if (unit->is_cube == on_cubes && unit->busy[pipe] > 0)
                shares[count++] =
                    (double)unit->busy[pipe] / (of_task ? task_cycles : (double)unit->cycles);
        }
    }
    qsort(shares, count, sizeof *shares, ascending);
    if (count > 0)
        emit(out, ROW("pipes") "'core':'%s','pipe':'%s','min':%f,'median':%f,'max':%f}\n", core,
             pipe_names[pipe], shares[0], (shares[(count - 1) / 2] + shares[count / 2]) / 2,
             shares[count - 1]);
    free(shares);
}

void truth_add_launch(struct buffer *out, const struct launch *launch, bool csv_only)
{
    emit(out,
         ROW("launches") "'device':%" PRId64 ",'kernel':'%s','launch':%" PRId64 ",'dur_ns':%" PRId64
                         "}\n",
         launch->device, launch->kernel, launch->number, launch->dur_ns);
    emit(out,
         ROW("op") "'name':'%s','soc':'%s','op_type':'%s','dur_ns':%" PRId64 ",'block_dim':%" PRId64
                   "}\n",
         launch->kernel, chips[launch->chip].soc, op_type_names[launch->type], launch->dur_ns,
         launch->block_dim);
    emit(out, ROW("verdict") "'stored':'%s'}\n", launch->verdict);
    for (int i = 0; i < 2 * PIPE_COUNT; i++)
        add_pipe(out, launch, i < PIPE_COUNT, i % PIPE_COUNT, csv_only && launch->type == OP_MIX);
    for (size_t i = 0; i < launch->block_count; i++)
        add_block(out, launch, i);
    for (const struct point *point = launch->points; point < launch->points + launch->point_count;
         point++)
        emit(
            out,
            ROW("roofline") "'chart':'%s','name':'%s','x':%.7g,'y':%.7g,'ratio':%f,'bound':'%s'}\n",
            point->chart, point->name, point->x, point->y, point->ratio,
            point->is_compute_bound ? "compute" : "memory");
}

static void add_range(struct buffer *out, const struct launch *launch, const char *name,
                      size_t first_traced)
{
    int64_t count = 0, total_ns = 0;

    for (const struct slice *slice = launch->slices; slice < launch->slices + launch->slice_count;
         slice++) {
        if (slice->core >= first_traced && strcmp(program[slice->instruction].name, name) == 0) {
            count++;
            total_ns += slice->dur_ns;
        }
    }
    if (count > 0)
        emit(out, ROW("ranges") "'name':'%s','count':%" PRId64 ",'host_ns':%" PRId64 "}\n", name,
             count, total_ns);
}

void truth_add_simulation(struct buffer *out, const struct launch *launch, size_t first_traced)
{
    for (size_t i = 0; i < PROGRAM_SIZE; i++) {
        for (size_t core = 0; core < launch->core_count; core++)
            emit(out,
                 ROW("source_instruction_figures") "'core':'%s','address':'0x%zx','name':'%s','"
                                                   "pipe':'%s','line':"
                                                   "%d,'executed':%d,'cycles':%" PRId64 "}\n",
                 launch->simulated[core].name, instruction_address(i), program[i].name,
                 pipe_names[program[i].pipe], program[i].line, TILES,
                 launch->simulated[core].cycles[i]);
        /* Instructions of one name are neighbours in the program. */
        if (i == 0 || strcmp(program[i].name, program[i - 1].name) != 0)
            add_range(out, launch, program[i].name, first_traced);
    }
}
