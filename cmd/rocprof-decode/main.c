/* rocprof-decode: decodes the profiles of rocprofv3 and rocmProfileData into streams of events. */
#include "base/error.h"
#include "cli/options.h"
#include "decode/formats.h"
#include "decode/operands.h"
#include "decode/range_names.h"
#include "io/progress.h"
#include "readers.h"
#include "stream/operand_kind.h"

static const char *output;

static const struct option options[] = {
    OPTION_RAW_NAMES(&settings.raw_names),
    OPTION_FLAG(0, "shapes", &settings.shapes, "give ranges the shapes that PyTorch recorded"),
    OPTION_FLAG(0, "grid", &settings.grid, "give kernels their grid and block"),
    OPTION_MEMORY(&settings.memory),
    OPTION_THREADS(&settings.threads),
    OPTION_OUTPUT(&output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "rocprof-decode",
    .operands = "[PROFILE...]",
    .summary = "Decode ROCTx ranges, HIP calls and GPU work from rocprofv3's database or CSV "
               "files, or from rocmProfileData's .rpd, plain or gzipped.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "rocprof-decode 4711_results.db | kern-attr | fmt-table\n"
                "rocprof-decode 4711_kernel_trace.csv | kern-class | fmt-table",
};

static void read_database(struct recording *recording, struct input *input)
{
    struct database connections[2];

    database_open(connections, COUNT_OF(connections), input, "record the run again");
    input_close(input);
    if (database_has_table(connections, "rocpd_op"))
        rpd_read(recording, connections);
    else
        rocpd_read(recording, connections);
    for (size_t i = 0; i < COUNT_OF(connections); i++)
        database_close(&connections[i]);
}

static void decode_file(const char *path, struct writer *writer)
{
    struct recording recording;
    struct input input;

    input_open(&input, path);

    struct sniffed found = sniff(&input);
    bool is_ours = found.decoder == rocprof_decoder;

    recording_init(&recording);
    if (is_ours && found.format == FORMAT_SQLITE)
        read_database(&recording, &input);
    else if (found.format == FORMAT_ROCPROF_CSV)
        csv_set_read(&recording, &input);
    else
        sniff_refuse(&input, "a rocpd database, a CSV file of rocprofv3 or an .rpd", RECORD_ALL);
    recording_write(&recording, input_name_of(path), writer);
    recording_free(&recording);
}

static void decode_profile(const char *path, struct writer *writer)
{
    writer_begin(writer, text_of(input_name_of(path)));
    if (!contents_is_folder(path)) {
        decode_file(path, writer);
        return;
    }

    char *file = trace_in_folder(path);

    if (!file)
        die("%s: holds no database or CSV trace of rocprofv3; name the file, or its own folder",
            path);
    decode_file(file, writer);
    free(file);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    decode_operands(paths, output, decode_profile);
    return 0;
}
