/* Which launches each layout has, and where their files go. */
#include "msop.h"

#include <errno.h>

#include "base/error.h"
#include "emit.h"
#include "io/output.h"
#include "operator_truth.h"

struct tree {
    struct msop_plan *plan;
    const char *root;
    struct buffer folder;  /* within the root: empty, or ending in a slash */
    struct buffer content; /* of the next file */
    struct buffer truth;
};

static void write_file(const char *path, struct buffer *content)
{
    struct output output;

    output_open(&output, path);
    output_write(&output, buffer_text(content));
    output_close(&output);
    content->size = 0;
}

/* Writes the content to a file in the current folder, making the folders on its way. */
PRINTF_LIKE(2) static void save(struct tree *tree, const char *format, ...)
{
    struct buffer path = {0};
    va_list arguments;

    buffer_printf(&path, "%s/%s", tree->root, buffer_string(&tree->folder));
    va_start(arguments, format);
    buffer_vprintf(&path, format, arguments);
    va_end(arguments);
    for (char *at = strchr(buffer_string(&path) + strlen(tree->root) + 1, '/'); at;
         at = strchr(at + 1, '/')) {
        *at = '\0';
        if (mkdir(path.data, 0777) != 0 && errno != EEXIST)
            die("%s: %s", path.data, strerror(errno));
        *at = '/';
    }
    write_file(path.data, &tree->content);
    buffer_free(&path);
}

static void save_csvs(struct tree *tree, const struct launch *launch, const char *folder,
                      const char *stamp)
{
    for (size_t i = 0; i < CSV_COUNT; i++) {
        csv_add_metric(&tree->content, launch, i);
        save(tree, "%s%s%s.csv", folder, csv_titles[i], stamp);
    }
}

static void save_dump(struct tree *tree)
{
    static const char *const names[] = {"DeviceProf1.bin", "duration.bin", "core0.veccore0.vcd"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        emit(&tree->content, "synthetic {not a frame\n");
        save(tree, "dump/%s", names[i]);
    }
}

static void save_run(struct tree *tree, const struct launch *launch, const char *stamp)
{
    frames_add_device(&tree->content, launch, WITH_OCCUPANCY | WITH_ROOFLINE);
    save(tree, "visualize_data.bin");
    trace_add_pipes(&tree->content, launch);
    save(tree, "trace.json");
    save_csvs(tree, launch, "", stamp);
    save_dump(tree);
}

static void add_raw_artifacts(struct buffer *out)
{
    emit(out,
         "'artifacts':{'visualize_data':'08_raw_data/visualize_data.bin','trace':null,'csv':{");
    for (size_t i = 0; i < CSV_COUNT; i++)
        emit(out, "'%s.csv':'08_raw_data/%s.csv',", csv_titles[i], csv_titles[i]);
    emit(out, "}}},");
}

static void save_manifest(struct tree *tree)
{
    struct buffer *out = &tree->content;

    emit(out,
         "{'schema':'msopprof-collection/v2','collector_version':'synthetic','blocks':{"
         "'details':{'status':'ok','metric':'Occupancy','artifacts':{'visualize_data':'01_details/"
         "visualize_data.bin','trace':null,'csv':{}}},"
         "'roofline':{'status':'ok','metric':'Roofline','artifacts':{'visualize_data':'02_roofline/"
         "visualize_data.bin','trace':null,'csv':{}}},"
         "'timeline':{'status':'ok','metric':'PipeTimeline','artifacts':{'visualize_data':null,'"
         "trace':'03_timeline/trace.json','csv':{}}},"
         "'source':{'status':'unavailable','reason':'built without -g','artifacts':{}},"
         "'memory_detail':{'status':'aliased','metric':'Default','provider_block':'raw_data',");
    add_raw_artifacts(out);
    emit(out, "'raw_data':{'status':'ok','metric':'Default',");
    add_raw_artifacts(out);
    emit(out, "}}\n");
    save(tree, "collection_manifest.json");
}

/* Unlike real replays, these agree, so the answers do not depend on which a reader prefers. */
static void save_collection(struct tree *tree, const struct launch *launch)
{
    frames_add_device(&tree->content, launch, WITH_OCCUPANCY);
    save(tree, "01_details/visualize_data.bin");
    frames_add_device(&tree->content, launch, WITH_ROOFLINE);
    save(tree, "02_roofline/visualize_data.bin");
    trace_add_pipes(&tree->content, launch);
    save(tree, "03_timeline/trace.json");
    emit(&tree->content, "{'provider_block':'raw_data'}\n");
    save(tree, "07_memory_detail/block_reference.json");
    frames_add_device(&tree->content, launch, 0);
    save(tree, "08_raw_data/visualize_data.bin");
    save_csvs(tree, launch, "08_raw_data/", "");
    save_manifest(tree);
}

static void write_launch(struct tree *tree, struct launch launch)
{
    int layout = tree->plan->layout;
    char stamp[40] = "";

    launch.chip = (enum chip)tree->plan->chip;
    launch.block_dim = tree->plan->blocks;
    operator_run(&launch, &tree->plan->random);
    truth_add_launch(&tree->truth, &launch, layout == LAYOUT_CSV);
    tree->folder.size = 0;
    if (layout == LAYOUT_DEVICES)
        emit(&tree->folder, "device%" PRId64 "/", launch.device);
    if (layout == LAYOUT_DEVICES || layout == LAYOUT_KERNELS) {
        emit(&tree->folder, "%s/%" PRId64 "/", launch.kernel, launch.number);
        snprintf(stamp, sizeof stamp, "_20260101120000%03" PRId64, launch.dur_ns / 100 % 1000);
    }
    if (layout == LAYOUT_COLLECTION)
        save_collection(tree, &launch);
    else if (layout == LAYOUT_CSV)
        save_csvs(tree, &launch, "", stamp);
    else
        save_run(tree, &launch, stamp);
    operator_free(&launch);
}

/* In the order of their folders. */
static void write_launches(struct tree *tree)
{
    static const struct launch kernels[] = {
        {"SyntheticAdd", OP_VECTOR},
        {"SyntheticAdd", OP_VECTOR, .number = 1},
        {"SyntheticMatmul", OP_CUBE},
        {"SyntheticMatmulGelu", OP_MIX},
    };
    int layout = tree->plan->layout;
    size_t first = layout == LAYOUT_KERNELS || layout == LAYOUT_DEVICES ? 0 : COUNT_OF(kernels) - 1;

    for (int device = 0; device < (layout == LAYOUT_DEVICES ? 2 : 1); device++) {
        for (size_t i = first; i < COUNT_OF(kernels); i++) {
            struct launch launch = kernels[i];

            launch.device = device;
            write_launch(tree, launch);
        }
    }
}

static void write_simulation(struct tree *tree)
{
    struct launch launch = {"SyntheticAdd", OP_VECTOR, (enum chip)tree->plan->chip,
                            .block_dim = tree->plan->blocks};
    size_t first_traced = tree->plan->layout == LAYOUT_CORES;

    operator_simulate(&launch, &tree->plan->random);
    truth_add_simulation(&tree->truth, &launch, first_traced);
    save_dump(tree);
    emit(&tree->folder, "simulator/");
    if (tree->plan->layout == LAYOUT_SIMULATOR) {
        frames_add_simulator(&tree->content, &launch);
        save(tree, "visualize_data.bin");
        trace_add_merged(&tree->content, &launch);
        save(tree, "trace.json");
    }
    for (size_t core = 0; core < launch.core_count; core++) {
        const char *name = launch.simulated[core].name;

        csv_add_instructions(&tree->content, &launch, core);
        save(tree, "%s/%s_instr_exe.csv", name, name);
        csv_add_lines(&tree->content, &launch, core);
        save(tree, "%s/%s_code_exe.csv", name, name);
        if (core >= first_traced) {
            trace_add_core(&tree->content, &launch, core);
            save(tree, "%s/trace.json", name);
        }
    }
    operator_free(&launch);
}

void msop_write(struct msop_plan *plan, const char *root, const char *truth_path)
{
    struct tree tree = {plan, root};

    if (mkdir(root, 0777) != 0)
        die("%s: %s; name a new folder", root, strerror(errno));
    if (plan->layout == LAYOUT_SIMULATOR || plan->layout == LAYOUT_CORES)
        write_simulation(&tree);
    else
        write_launches(&tree);
    if (truth_path)
        write_file(truth_path, &tree.truth);
    buffer_free(&tree.folder);
    buffer_free(&tree.content);
    buffer_free(&tree.truth);
}
