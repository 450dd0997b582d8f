#include "discover.h"

#include <strings.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/error.h"
#include "decode/formats.h"

struct launch *discovery_add(struct discovery *discovery, const char *source, const char *schema)
{
    ALLOC_GROW(discovery->launches, discovery->capacity, discovery->count + 1);
    discovery->launches[discovery->count] = (struct launch){source,
                                                            schema,
                                                            .device = -1,
                                                            .number = -1,
                                                            .partial = discovery->partial,
                                                            .arena = &discovery->arena};
    return &discovery->launches[discovery->count++];
}

const char *discovery_path(struct discovery *discovery, const char *folder, struct text name)
{
    char *path = alloc_printf("%s%s%.*s", folder, text_ends(text_of(folder), TEXT("/")) ? "" : "/",
                              TEXT_ARGS(name));
    const char *kept = arena_copy(&discovery->arena, text_of(path)).data;

    free(path);
    return kept;
}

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
        launch->piped = input;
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

void discovery_free(struct discovery *discovery)
{
    free(discovery->launches);
    arena_free(&discovery->arena);
}
