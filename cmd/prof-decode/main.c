/* prof-decode: tells what a profile is by its content, and has the right decoder read it. */
#include "base/alloc.h"
#include "base/error.h"
#include "decode/formats.h"
#include "relay.h"
#include "run/locate.h"
#include "stream/operand_kind.h"
#include "stream/reader.h"

enum { NOT_GIVEN = -1 };

static bool python, api, shapes, grid, capture, launching, no_payloads, raw_names, partial;
static int64_t memory = NOT_GIVEN, threads = NOT_GIVEN;
static const char *output;

static const struct option options[] = {
    OPTION_FLAG(0, "python", &python, "decode Python frames"),
    OPTION_FLAG(0, "api", &api, "decode calls of the GPU's runtime and driver"),
    OPTION_FLAG(0, "shapes", &shapes, "give operators the shapes that PyTorch recorded"),
    OPTION_FLAG(0, "grid", &grid, "give kernels their grid and block"),
    OPTION_FLAG(0, "capture", &capture,
                "decode the capture of graphs, or a folder of them, for kern-capture"),
    OPTION_FLAG(0, "launching", &launching,
                "keep only the operators and frames that launch GPU work"),
    OPTION_FLAG(0, "no-payloads", &no_payloads,
                "leave out the payloads of ranges, which is quicker"),
    OPTION_FLAG(0, "raw-names", &raw_names, "keep the per-call suffixes of names"),
    OPTION_PARTIAL(&partial),
    OPTION_MEMORY(&memory),
    OPTION_THREADS(&threads),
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

/* Keeps an allocated string until the process ends. */
static const char *keep(const char *string)
{
    static struct list kept;

    list_add(&kept, string);
    return string;
}

/* Replaces each folder that holds a trace with that trace, and a folder of captures with all. */
static struct list find_traces(struct list paths)
{
    static struct list found;

    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];

        if (!contents_is_folder(path)) {
            list_add(&found, path);
        } else if (capture) {
            traces_in_folder(path, &found);
        } else {
            char *trace = trace_in_folder(path);

            list_add(&found, trace ? trace : path);
        }
    }
    return found;
}

/* Opens the input, unless it is a decoder's folder. NULL means that it is a stream already. */
static const struct decoder *choose_decoder(const char *path, struct input *input)
{
    if (contents_is_folder(path))
        return folder_decoder;
    input_open_keeping_raw(input, path);
    input->tolerate_cut = partial;

    struct sniffed found = sniff(input);

    if (!found.decoder && found.format != FORMAT_STREAM)
        sniff_refuse(input, "a profile",
                     "name a trace, an Nsight Systems report or export, msOpProf's output, or a "
                     "stream, such as --format ndjson writes");
    return found.decoder;
}

static const char *find_program(const struct decoder *decoder)
{
    const char *path = locate_program(decoder->program);

    if (!path)
        die("cannot find %s, beside this program or on PATH; install profpipe again",
            decoder->program);
    return keep(path);
}

/* Passes on the options that were given and that the decoder has. Valid until the next call. */
static const char *const *command_line(const struct decoder *decoder, const char *operand,
                                       const char *target)
{
    static struct list words;

    words.count = 0;
    list_add(&words, decoder->program);
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        if (!strstr(decoder->options, option->name))
            continue;
        if (option->type == TAKES_NOTHING && *(bool *)option->variable)
            list_add(&words, keep(alloc_printf("--%s", option->name)));
        else if ((option->type == TAKES_SIZE || option->type == TAKES_COUNT) &&
                 *(int64_t *)option->variable != NOT_GIVEN)
            list_add(&words, keep(alloc_printf("--%s=%lld", option->name,
                                               (long long)*(int64_t *)option->variable)));
    }
    if (progress_quiet)
        list_add(&words, "--quiet");
    if (target)
        list_add(&words, keep(alloc_printf("--output=%s", target)));
    list_add(&words, "--");
    list_add(&words, operand);
    list_add(&words, NULL);
    return words.items;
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

    const char *program = find_program(decoder);

    execv(program, (char *const *)command_line(decoder, path, output));
    die_errno("%s: cannot run", program);
}

static void add_profile(const char *path)
{
    struct input input = {0};
    const struct decoder *decoder = choose_decoder(path, &input);

    if (!decoder) {
        relay_stream(&input, partial, &writer);
        return;
    }

    bool opens_again = !contents_is_pipe(path);

    relay_decoder(find_program(decoder), command_line(decoder, opens_again ? path : "-", NULL),
                  opens_again ? NULL : &input, &writer);
    if (input.name && opens_again)
        input_close(&input);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    if (!output || strcmp(output, "-") == 0)
        writer_promise_source(text_of(input_name_of(paths.count ? paths.items[0] : "-")));
    paths = find_traces(paths);
    shapes |= capture;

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
