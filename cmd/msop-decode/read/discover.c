#include "discover.h"

#include <strings.h>

#include "base/error.h"
#include "decode/formats.h"
#include "folder.h"
#include "manifest.h"

static bool is_named_csv(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot && strcasecmp(dot, ".csv") == 0;
}

static void discover_file(struct discovery *discovery, const char *operand)
{
    struct input *input = &discovery->input;

    input_open(input, operand);
    input->tolerate_cut = discovery->partial;

    enum file_format format = sniff(input).format;
    bool is_csv = format == FORMAT_UNKNOWN && is_named_csv(operand);

    if (format == FORMAT_MSOP_FRAMES) {
        struct launch *launch = discovery_add(discovery, input->name, "file");

        launch_add_replay(launch, "")->bin = launch_add_artifact(launch, operand);
        launch->artifacts->piped = input;
        return;
    }
    if (format != FORMAT_MSOP_MANIFEST && format != FORMAT_MSOP_MEMORY && !is_csv)
        sniff_refuse(input, "msOpProf's output",
                     "name an OPPROF folder, a collection or a visualize_data.bin");
    if (input->file_size < 0 || input->fd == STDIN_FILENO)
        die("%s: only a visualize_data.bin can come from a pipe; name the file or its folder",
            input->name);
    input_close(input);
    if (format == FORMAT_MSOP_MANIFEST) {
        discover_collection(discovery, operand, operand);
        return;
    }

    struct launch *launch = discovery_add(discovery, operand, "file");
    struct replay *replay = launch_add_replay(launch, "");

    if (is_csv)
        launch_add_csv(launch, replay, operand, NULL);
    else
        list_add(&launch->memory_info, operand);
}

void discover(struct discovery *discovery, const char *operand)
{
    struct stat status;

    if (strcmp(operand, "-") == 0 || stat(operand, &status) != 0 || !S_ISDIR(status.st_mode)) {
        discover_file(discovery, operand);
        return;
    }
    discover_folder(discovery, operand);
    if (discovery->count == 0)
        die("%s: holds no visualize_data.bin, metric CSV files or collection_manifest.json; name "
            "the OPPROF folder that msprof op wrote or, for any other profiler, the trace or "
            "export itself, such as torch_npu's trace_view.json",
            operand);
}
