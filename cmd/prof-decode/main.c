/* prof-decode: tells what a profile is by its content, and has the right decoder read it. */
#include "base/error.h"
#include "relay.h"
#include "stream/contents.h"
#include "stream/reader.h"

static struct request request = {.memory = NOT_GIVEN, .threads = NOT_GIVEN};
static const char *output;

static const struct option options[] = {
    OPTION_FLAG(0, "python", &request.python, "decode Python frames"),
    OPTION_FLAG(0, "api", &request.api, "decode calls of the GPU's runtime and driver"),
    OPTION_FLAG(0, "shapes", &request.shapes, "give operators the shapes that PyTorch recorded"),
    OPTION_FLAG(0, "grid", &request.grid, "give kernels their grid and block"),
    OPTION_FLAG(0, "launching", &request.launching,
                "keep only the operators and frames that launch GPU work"),
    OPTION_FLAG(0, "raw-names", &request.raw_names, "keep the per-call suffixes of names"),
    OPTION_PARTIAL(&request.partial),
    OPTION_MEMORY(&request.memory),
    OPTION_THREADS(&request.threads),
    OPTION_OUTPUT(&output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "prof-decode",
    .operands = "[PROFILE...]",
    .summary = "Decode any profile that profpipe reads, telling its format by its content. A "
               "stream passes through. An option that a format has no use for is ignored.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode trace.json.gz | kern-class | fmt-table\n"
                "prof-decode run.sqlite rank*.json.gz -o all.ndjson",
};

static struct writer writer;
static struct list traces; /* owns the paths that were found in folders */

/* Replaces each folder that holds a trace with that trace. */
static void find_traces(struct list paths)
{
    for (size_t i = 0; i < paths.count; i++) {
        char *trace = contents_is_folder(paths.items[i]) ? trace_in_folder(paths.items[i]) : NULL;

        if (trace)
            list_add(&traces, paths.items[i] = trace);
    }
}

/* Opens the input, unless it is a decoder's folder. NULL means that it is a stream already. */
static const struct decoder *choose_decoder(const char *path, struct input *input)
{
    if (contents_is_folder(path))
        return folder_decoder;
    input_open_keeping_raw(input, path);
    input->tolerate_cut = request.partial;

    struct sniffed found = sniff(input);

    if (!found.decoder && found.format != FORMAT_STREAM)
        sniff_refuse(input, "a profile",
                     "name a trace, an Nsight Systems report or export, msOpProf's output, or a "
                     "stream, such as --format ndjson writes");
    return found.decoder;
}

/* Returns only if the file needs no decoder. */
static void become_decoder(const char *path)
{
    struct input input = {0};
    const struct decoder *decoder = choose_decoder(path, &input);

    if (input.name)
        input_close(&input);
    if (!decoder)
        return;

    struct invocation invocation = decoder_invocation(decoder, &request, path, output);

    execv(invocation.path, (char *const *)invocation.words.items);
    die_errno("%s: cannot run", invocation.path);
}

static void add_profile(const char *path)
{
    struct input input = {0};
    const struct decoder *decoder = choose_decoder(path, &input);

    if (!decoder) {
        relay_stream(&input, request.partial, &writer);
        return;
    }

    bool opens_again = !contents_is_pipe(path);
    struct invocation invocation =
        decoder_invocation(decoder, &request, opens_again ? path : "-", NULL);

    relay_decoder(&invocation, opens_again ? NULL : &input, &writer);
    invocation_free(&invocation);
    if (input.name && opens_again)
        input_close(&input);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    if (!output || strcmp(output, "-") == 0)
        writer_promise_source(text_of(input_name_of(paths.count ? paths.items[0] : "-")));
    find_traces(paths);

    const char *first = paths.count ? paths.items[0] : "-";

    if (paths.count == 1 && !contents_is_pipe(first))
        become_decoder(first);
    writer_open(&writer, output);
    add_profile(first);
    for (size_t i = 1; i < paths.count; i++)
        add_profile(paths.items[i]);
    writer_close(&writer);
    return 0;
}
