#include "decode/formats.h"

#include <ctype.h>
#include <glob.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/big_endian.h"
#include "base/error.h"
#include "base/utf8.h"

enum { SNIFF_SIZE = 512, BLANK_LIMIT = 1 << 20, SCHEMA_LIMIT = 32 << 20, SCHEMA_PAGE_LIMIT = 512 };

/* The start of a file. */
struct head {
    struct text bytes;
    struct text text; /* what follows any byte order marks and blank lines */
    struct text name; /* without its folder */
};

static bool holds(const struct head *head, const char *string)
{
    return text_find(head->text, text_of(string));
}

static bool starts_however_spaced(struct text head, const char *start)
{
    for (size_t i = 0; i < head.size && *start; i++)
        if (!isspace((unsigned char)head.data[i]) && head.data[i] != *start++)
            return false;
    return !*start;
}

/* A frame has no magic number, but its header has a small type and padding, and filler bytes. */
static bool is_msop_frame(const struct head *head)
{
    const unsigned char *bytes = (const unsigned char *)head->bytes.data;

    return head->bytes.size >= 12 && bytes[0] % 4 == 0 && bytes[7] == 0 && bytes[9] < 4 &&
           (bytes[10] == 0x5a || bytes[10] == 0) && bytes[11] == 0x5a;
}

static bool is_utf16_without_mark(const struct head *head)
{
    enum { LOOKED_AT = 16 };
    struct text bytes = head->bytes;
    size_t i = 0;

    while (i + 1 < bytes.size && i < LOOKED_AT && bytes.data[i] && !bytes.data[i + 1])
        i += 2;
    return i == LOOKED_AT;
}

/* Each packet is a newline, a varint and that many bytes. Control bytes tell it from text. */
static bool is_protobuf(const struct head *head)
{
    const unsigned char *bytes = (const unsigned char *)head->bytes.data;
    bool has_controls = false;

    for (size_t at = 0, size; at < head->bytes.size; at += size) {
        if (bytes[at++] != '\n')
            return false;
        size = 0;
        for (int shift = 0; shift < 28 && at < head->bytes.size; shift += 7) {
            size |= (size_t)(bytes[at] & 0x7f) << shift;
            if (bytes[at++] < 0x80)
                break;
        }
    }
    for (size_t i = 0; i < head->bytes.size; i++)
        has_controls |= bytes[i] < '\t';
    return has_controls;
}

static struct text after_varint(struct text bytes)
{
    while (bytes.size > 1 && *bytes.data & 0x80)
        bytes = text_after(bytes, 1);
    return text_after(bytes, bytes.size > 0);
}

/* XLA's protobuf begins with a plane: its length, perhaps its id, and then its name. */
static bool is_xplane(const struct head *head)
{
    struct text rest = head->bytes;

    if (!text_take(&rest, TEXT("\n")))
        return false;
    rest = after_varint(rest);
    if (text_take(&rest, TEXT("\x08")))
        rest = after_varint(rest);
    if (!text_take(&rest, TEXT("\x12")))
        return false;
    rest = after_varint(rest);
    return text_starts(rest, TEXT("/host:")) || text_starts(rest, TEXT("/device:")) ||
           text_starts(rest, TEXT("Task Environment"));
}

static bool is_empty(const struct head *head)
{
    return head->text.size == 0;
}

/* A stream's first line is a whole object with a "kind". */
static bool is_stream(const struct head *head)
{
    const char *newline = memchr(head->text.data, '\n', head->text.size);
    struct text line = newline ? text_between(head->text.data, newline) : head->text;

    return text_starts(line, TEXT("{\"kind\":")) ||
           starts_however_spaced(head->text, "{\"kind\":\"begin\"") ||
           (text_starts(line, TEXT("{")) && text_ends(text_trim(line), TEXT("}")) &&
            text_find(line, TEXT("\"kind\"")) && !text_find(line, TEXT("\"traceEvents\"")));
}

static bool is_json(const struct head *head)
{
    return text_starts(head->text, TEXT("{")) || text_starts(head->text, TEXT("["));
}

static bool is_array_of_records(const struct head *head)
{
    return starts_however_spaced(head->text, "[{\"kind\":\"begin\"");
}

static bool has_trace_members(const struct head *head)
{
    return is_json(head) && (holds(head, "\"deviceProperties\"") || holds(head, "\"ph\"")) &&
           !holds(head, "\"kind\"");
}

static bool has_report_ending(const struct head *head)
{
    return sniff_without_report_ending(head->name).size < head->name.size;
}

/* A spreadsheet may have changed the letter case. */
static bool has_heading(const struct head *head, const char *heading)
{
    for (size_t i = 0; i < head->text.size; i++)
        if (text_take_start(&(struct text){head->text.data + i, head->text.size - i}, heading))
            return true;
    return false;
}

/* A trace, the list of agents, or a summary. */
static bool is_rocprof_csv(const struct head *head)
{
    return (has_heading(head, "Correlation_Id") &&
            (has_heading(head, "_Timestamp") || has_heading(head, "Dispatch_Id"))) ||
           has_heading(head, "Logical_Node_Id") ||
           (has_heading(head, "TotalDurationNs") && has_heading(head, "MaxNs"));
}

static bool is_rocprof_timeline(const struct head *head)
{
    return (is_protobuf(head) && text_find(head->name, TEXT("_results.pftrace"))) ||
           text_find(head->name, TEXT("_results.otf2"));
}

static const struct decoder rocprof_decode = {"rocprof-decode",
                                              "--raw-names --shapes --grid --memory --threads"};
static const struct decoder trace_decode = {"trace-decode",
                                            "--raw-names --shapes --grid --capture --python --api "
                                            "--launching --partial --memory --threads"};
static const struct decoder nvtx_extract = {
    "nvtx-extract", "--raw-names --shapes --grid --no-payloads --memory --threads"};
static const struct decoder npu_decode = {"npu-decode",
                                          "--raw-names --shapes --python --api --memory"};
static const struct decoder msop_decode = {"msop-decode", "--partial --memory",
                                           .takes_folders = true};

const struct decoder *const folder_decoder = &msop_decode;
const struct decoder *const rocprof_decoder = &rocprof_decode;

#define DECODED(id, what, reader)                                                                  \
    .is.format = FORMAT_##id, .is.description = (what), .is.decoder = &(reader)
#define FOREIGN(description, remedy) .is = {FORMAT_FOREIGN, description, remedy}
#define UNREAD(description, remedy) .is = {FORMAT_UNKNOWN, description, remedy}
#define NOT_ROCPD(description)                                                                     \
    .is = {FORMAT_FOREIGN, description,                                                            \
           "record with 'rocprofv3 --runtime-trace --output-format rocpd', or csv before ROCm 7",  \
           &rocprof_decode}
#define ROCPROF_FOLDER(names)                                                                      \
    DECODED(ROCPROF_CSV, "rocprofv3's output", rocprof_decode), .in_folder = names " */" names
#define MAGIC(offset, bytes) .magic = {bytes, sizeof(bytes) - 1}, .magic_offset = (offset)
#define NAME_NPU_DATABASE "name the ascend_pytorch_profiler*.db beside it"
#define NAME_NPU_TRACE "name the trace_view.json beside it"
#define NAME_MSPROF_TRACE "name the msprof_*.json beside it"

#define XPLANE_REMEDY "name the trace.json.gz beside it, or make one with XProf's trace_viewer tool"
#define NCU_REMEDY                                                                                 \
    "it measures kernels one by one and has no timeline, so record the run with 'nsys profile'"

/* A file is of the first format that it matches in any of the ways that the entry gives. */
static const struct format {
    struct sniffed is;
    struct text magic;
    size_t magic_offset;
    const char *json_key;    /* JSON that has this near its start */
    const char *json_name;   /* JSON in a file whose name starts with this, as keys may be sorted */
    const char *headings[2]; /* text that has all of these near its start */
    const char *table;       /* an SQLite database with a table whose name starts with this */
    bool (*test)(const struct head *head);
    const char *in_folder; /* for a folder: the paths to look for, as patterns between spaces */
    bool is_second_form;   /* those paths count only in a folder that fits no earlier entry */
} formats[] = {
    {DECODED(SQLITE, "an SQLite database of Nsight Systems", nvtx_extract), .table = "StringIds"},
    {DECODED(SQLITE, "a database of torch_npu or msprof", npu_decode), .table = "STRING_IDS"},
    {DECODED(SQLITE, "a database of torch_npu or msprof", npu_decode), .table = "CANN_API"},
    {UNREAD("torch_npu's database of summaries", NAME_NPU_DATABASE), .table = "StepTraceTime"},
    {UNREAD("torch_npu's database of summaries", NAME_NPU_DATABASE), .table = "CommAnalyzer"},
    {DECODED(SQLITE, "a database of rocprofv3 or rocmProfileData", rocprof_decode),
     .table = "rocpd_"},
    {DECODED(SQLITE, "an SQLite database", nvtx_extract),
     .is.signs = "StringIds NVTX_EVENTS CUPTI_ACTIVITY_KIND_ STRING_IDS",
     MAGIC(0, "SQLite format 3\0")},
    {DECODED(NSYS_REPORT, "an Nsight Systems report", nvtx_extract),
     MAGIC(0, "NVIDIA Tegra Profiler Report")},
    {FOREIGN("an Nsight Compute report", NCU_REMEDY), MAGIC(0, "NVR\0")},
    {FOREIGN("an Nsight Compute report", NCU_REMEDY), MAGIC(0, "NVP\0")},
    {FOREIGN("a zip archive", "unpack it with unzip"), MAGIC(0, "PK\x03\x04")},
    {FOREIGN("a tar archive", "unpack it with 'tar xf'"), MAGIC(257, "ustar\0")},
    {FOREIGN("a tar archive", "unpack it with 'tar xf'"), MAGIC(257, "ustar  \0")},
    {FOREIGN("zstd data", "pipe it through 'zstd -dc'"), MAGIC(0, "\x28\xb5\x2f\xfd")},
    {FOREIGN("xz data", "pipe it through 'xz -dc'"), MAGIC(0, "\3757zXZ")},
    {FOREIGN("bzip2 data", "pipe it through 'bzip2 -dc'"), MAGIC(0, "BZh")},
    {FOREIGN("gzipped twice", "pipe it through 'gzip -dc'"), MAGIC(0, "\x1f\x8b")},
    {FOREIGN("a Git LFS pointer", "fetch the file with 'git lfs pull'"),
     MAGIC(0, "version https://git-lfs")},
    {FOREIGN("UTF-32 text", "convert it with 'iconv -f UTF-32 -t UTF-8'"),
     MAGIC(0, "\xff\xfe\0\0")},
    {FOREIGN("UTF-16 text", "convert it with 'iconv -f UTF-16 -t UTF-8'"), MAGIC(0, "\xff\xfe")},
    {FOREIGN("UTF-16 text", "convert it with 'iconv -f UTF-16 -t UTF-8'"), MAGIC(0, "\xfe\xff")},
    {FOREIGN("an HTML page", "name the profile that it was made from, or links to"),
     MAGIC(0, "<!DOCTYPE html")},
    {FOREIGN("a report in JSON", "make it again with --format ndjson"), MAGIC(0, "{\"sources\":[")},
    {UNREAD("a CSV file of metrics", "give its folder to msop-decode"), MAGIC(0, "block_id,")},
    {UNREAD("a CSV file of metrics", "give its folder to msop-decode"), MAGIC(0, "Op Name,")},
    {NOT_ROCPD("rocprofv3's output for a viewer"), .test = is_rocprof_timeline},
    {NOT_ROCPD("rocprofv3's JSON"), .json_key = "\"rocprofiler-sdk-tool\""},
    {DECODED(MSOP_FRAMES, "a visualize_data.bin", msop_decode), .test = is_msop_frame},
    {FOREIGN("UTF-16 text", "convert it with 'iconv -f UTF-16LE -t UTF-8'"),
     .test = is_utf16_without_mark},
    {FOREIGN("an XPlane protobuf of JAX or TensorFlow", XPLANE_REMEDY), .test = is_xplane},
    {FOREIGN("a protobuf, such as Perfetto writes",
             "convert a Perfetto trace with 'traceconv json'"),
     .test = is_protobuf},
    {{FORMAT_EMPTY, "empty", "check the command that made it"}, .test = is_empty},
    {{FORMAT_STREAM, "a profpipe stream", "give it to a filter or to fmt-table"},
     .test = is_stream},

    /* Before the manifest, since a trace that fmt-trace made of a collection has its key too. */
    {DECODED(TRACE, "a JSON trace", trace_decode), .json_key = "\"traceEvents\""},
    {FOREIGN("an array of records", "put each on a line with \"jq -c '.[]'\""),
     .test = is_array_of_records},
    {DECODED(MSOP_MANIFEST, "a collection's manifest", msop_decode),
     .json_key = "\"msopprof-collection/", .json_name = "collection_manifest.json"},
    {DECODED(MSOP_MEMORY, "a map of on-chip memory", msop_decode),
     .json_key = "\"memory_info_array\"", .json_name = "memory_info"},
    {DECODED(TRACE, "a JSON trace", trace_decode), .test = has_trace_members},
    {{FORMAT_JSON, "a JSON document", "if it is a trace, decode it with trace-decode",
      &trace_decode, "\"traceEvents\" \"ph\""},
     .test = is_json},
    {FOREIGN("Nsight Compute's table of metrics", NCU_REMEDY), MAGIC(0, "==PROF=="),
     .headings = {"Process Name", "Kernel Name"}},
    {DECODED(ROCPROF_CSV, "a CSV file of rocprofv3", rocprof_decode), .test = is_rocprof_csv,
     .is.signs = "KERNEL_DISPATCH HIP_RUNTIME_API MARKER_CORE MEMORY_COPY Kernel_Name"},
    {NOT_ROCPD("a CSV file of the first rocprof"), .headings = {"KernelName", "gpu-id"}},
    {NOT_ROCPD("a CSV file of rocprofv2"), .headings = {"Kernel_Name", "GPU_ID"}},
    {UNREAD("a table from 'nsys stats'",
            "name the .nsys-rep or .sqlite file that it was made from"),
     .headings = {"Total Time (ns)"}},
    {UNREAD("torch_npu's table of kernels", NAME_NPU_TRACE),
     .headings = {"Accelerator Core", "Start Time(us)"}},
    {UNREAD("torch_npu's table of operators", NAME_NPU_TRACE), .headings = {"Host Self Duration"}},
    {UNREAD("torch_npu's table of steps", NAME_NPU_TRACE),
     .headings = {"Computing", "Communication(Not Overlapped)"}},
    {UNREAD("msprof's table of kernels", NAME_MSPROF_TRACE),
     .headings = {"Op Name", "Task Start Time(us)"}},
    {UNREAD("msprof's table of tasks", NAME_MSPROF_TRACE), .headings = {"task_start(us)"}},
    {UNREAD("Ascend's table of sums by type",
            "name the trace_view.json or msprof_*.json beside it"),
     .headings = {"OP Type", "Total Time(us)"}},
    /* A report's format is private and may change, so its name is the last resort. */
    {DECODED(NSYS_REPORT, "an Nsight Systems report", nvtx_extract), .test = has_report_ending},

    /* torch_npu keeps msprof's output beside its own, so it comes first. */
    {DECODED(TRACE, "torch_npu's output", trace_decode),
     .in_folder = "trace_view.json ASCEND_PROFILER_OUTPUT/trace_view.json "
                  "*/ASCEND_PROFILER_OUTPUT/trace_view.json"},
    {DECODED(SQLITE, "torch_npu's output", npu_decode), .is_second_form = true,
     .in_folder = "ascend_pytorch_profiler*.db ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler*.db "
                  "*/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler*.db"},
    {DECODED(TRACE, "msprof's output", trace_decode), .is_second_form = true,
     .in_folder = "msprof_[0-9]*.json mindstudio_profiler_output/msprof_[0-9]*.json "
                  "PROF_*/mindstudio_profiler_output/msprof_[0-9]*.json"},
    {DECODED(SQLITE, "msprof's output", npu_decode), .is_second_form = true,
     .in_folder = "msprof_[0-9]*.db PROF_*/msprof_[0-9]*.db"},
    {DECODED(TRACE, "JAX's output", trace_decode), .is_second_form = true,
     .in_folder = "plugins/profile/*/*.trace.json profile/*/*.trace.json *.trace.json"},
    {DECODED(TRACE, "JAX's output", trace_decode), .is_second_form = true,
     .in_folder = "plugins/profile/*/perfetto_trace.json perfetto_trace.json"},
    {DECODED(MSOP_FRAMES, "msOpProf's output", msop_decode), .in_folder = "OPPROF_*"},
    {FOREIGN("the output of JAX or TensorFlow, but has no trace.json.gz",
             "make one from the .xplane.pb with XProf's trace_viewer tool"),
     .in_folder = "plugins/profile/*/*.xplane.pb *.xplane.pb"},

    /* The first that a folder has stands for the others. rocprofv3 makes a folder for the host. */
    {ROCPROF_FOLDER("*_results.db")},
    {ROCPROF_FOLDER("*kernel_trace.csv")},
    {ROCPROF_FOLDER("*memory_copy_trace.csv")},
    {ROCPROF_FOLDER("*hip_api_trace.csv")},
    {ROCPROF_FOLDER("*marker_api_trace.csv")},
    {ROCPROF_FOLDER("*.rpd")},
    {ROCPROF_FOLDER("*_agent_info.csv")},
    {ROCPROF_FOLDER("[0-9]*_results.*")},
    {FOREIGN("torch_npu's output, but has no trace_view.json or ascend_pytorch_profiler*.db",
             "copy one of those too, or make them with torch_npu.profiler.profiler.analyse()"),
     .in_folder = "ASCEND_PROFILER_OUTPUT */ASCEND_PROFILER_OUTPUT *_ascend_pt profiler_info*.json "
                  "kernel_details.csv operator_details.csv memory_record.csv step_trace_time.csv "
                  "analysis.db"},
};

const char profile_names[] = "*.trace.json trace_view.json *.nsys-rep *.qdrep *.xplane.pb "
                             "ascend_pytorch_profiler*.db msprof_[0-9]*.db "
                             "*.rpd [0-9]*_results.db *_kernel_trace.csv";

/* vLLM's front end has no GPU, and JAX can write its trace a second time for Perfetto. */
const char side_trace_names[] = "*async_llm* perfetto_trace.json";

const char recording_folder_marks[] = "ASCEND_PROFILER_OUTPUT profiler_info.json "
                                      "profiler_info_[0-9]*.json mindstudio_profiler_output";

const char operator_folder_marks[] = "visualize_data.bin collection_manifest.json OpBasicInfo*.csv "
                                     "core[0-9]*.*core[0-9]* core[0-9]*_instr_exe*.csv";

static const char rocprof_names[] =
    "*results.db *kernel_trace.csv *memory_copy_trace.csv *hip_api_trace.csv *marker_api_trace.csv "
    "*hsa_api_trace.csv *rccl_api_trace.csv *memory_allocation_trace.csv *scratch_memory_trace.csv "
    "*counter_collection.csv *agent_info.csv *kernel_stats.csv *domain_stats.csv "
    "*memory_copy_stats.csv *hip_api_stats.csv *marker_api_stats.csv *hsa_api_stats.csv "
    "*rccl_api_stats.csv *memory_allocation_stats.csv *scratch_memory_stats.csv *results.json "
    "*results.pftrace *results.otf2";

const char *const same_recording_names[] = {
    rocprof_names,
    "*.sqlite *.nsys-rep.export *.nsys-rep *.qdrep.export *.qdrep",
    "*.trace.json *.xplane.pb",
    "trace_view.json msprof_[0-9]*.json ascend_pytorch_profiler*.db msprof_[0-9]*.db analysis.db",
    NULL,
};

static bool matches(const struct format *format, const struct head *head)
{
    if (format->magic.size && head->bytes.size > format->magic_offset &&
        text_starts(text_after(head->bytes, format->magic_offset), format->magic))
        return true;
    if (is_json(head) &&
        ((format->json_key && holds(head, format->json_key)) ||
         (format->json_name && text_starts(head->name, text_of(format->json_name)))))
        return true;
    if (format->headings[0])
        return holds(head, format->headings[0]) &&
               (!format->headings[1] || holds(head, format->headings[1]));
    return format->test && format->test(head);
}

static struct text peek_at_text(struct input *input)
{
    for (size_t start = 0;;) {
        struct text head = text_after(input_peek(input, start + SNIFF_SIZE), start);

        if (text_starts(head, TEXT(UTF8_BOM)) && start < BLANK_LIMIT)
            start += strlen(UTF8_BOM);
        else if (head.size && isspace((unsigned char)head.data[0]) && start < BLANK_LIMIT)
            start++;
        else
            return (struct text){head.data, size_min(head.size, SNIFF_SIZE)};
    }
}

/* A row of SQLite's schema holds "table" and then the name. */
static const struct format *find_table_in(struct text bytes)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        char row[64];

        if (format->table && snprintf(row, sizeof row, "table%s", format->table) > 0 &&
            text_find(bytes, text_of(row)))
            return format;
    }
    return NULL;
}

/* A schema that has outgrown the first page lies in pages that the first points to. */
static const struct format *find_table_in_later_pages(struct input *input)
{
    enum { TYPE = 100, COUNT = 103, LAST_CHILD = 108, CELLS = 112, INTERIOR = 5, LARGEST = 65536 };
    struct text first = input_peek(input, LARGEST);
    const struct format *found = NULL;

    if (first.size < CELLS || first.data[TYPE] != INTERIOR)
        return NULL;

    int64_t cells = number_min(big_endian(first, COUNT, 2), SCHEMA_PAGE_LIMIT);
    int64_t stated = big_endian(first, 16, 2);
    int64_t page_size = stated == 1 ? LARGEST : stated;
    char *page = alloc_zeroed(LARGEST, 1);

    for (int64_t i = 0; !found && i <= cells; i++) {
        size_t at = i < cells ? (size_t)big_endian(first, CELLS + 2 * (size_t)i, 2) : LAST_CHILD;
        ssize_t size =
            pread(input->fd, page, (size_t)page_size, (big_endian(first, at, 4) - 1) * page_size);

        found = size > 0 ? find_table_in((struct text){page, (size_t)size}) : NULL;
    }
    free(page);
    return found;
}

/* Gzip data or a pipe is not copied to be opened, so only its start is searched. */
static const struct format *find_by_table(struct input *input)
{
    const struct format *found =
        input_is_plain_file(input) ? find_table_in_later_pages(input) : NULL;

    for (size_t size = 1 << 18; !found && size <= SCHEMA_LIMIT; size *= 2) {
        struct text start = input_peek(input, size);

        found = find_table_in((struct text){start.data, size_min(start.size, size)});
    }
    return found;
}

struct sniffed sniff(struct input *input)
{
    const char *slash = strrchr(input->name, '/');
    struct head head = {.text = peek_at_text(input),
                        .name = text_of(slash ? slash + 1 : input->name)};

    head.bytes = input_window(input);
    head.bytes.size = size_min(head.bytes.size, SNIFF_SIZE);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (matches(&formats[i], &head)) {
            const struct format *by_table =
                formats[i].is.format == FORMAT_SQLITE ? find_by_table(input) : NULL;

            return (by_table ? by_table : &formats[i])->is;
        }
    return (struct sniffed){FORMAT_UNKNOWN, "of an unknown format"};
}

/* Adds the paths within the folder that match a pattern, gzipped or not. */
static void find(const char *folder, const char *patterns, glob_t *found)
{
    struct buffer pattern = {0};

    for (size_t size; (size = strcspn(patterns, " ")); patterns += size + (patterns[size] == ' ')) {
        pattern.size = 0;
        for (const char *at = folder; *at; at++)
            buffer_printf(&pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
        buffer_printf(&pattern, "%s%.*s", text_ends(text_of(folder), TEXT("/")) ? "" : "/",
                      (int)size, patterns);
        glob(buffer_string(&pattern), found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
        buffer_add(&pattern, TEXT(".gz"));
        glob(buffer_string(&pattern), found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
    }
    buffer_free(&pattern);
}

static void refuse_several(const char *folder, const glob_t *found)
{
    if (found->gl_pathc > 1)
        die("%s: holds %zu profiles, such as %s and %s; name one of them", folder, found->gl_pathc,
            found->gl_pathv[0], found->gl_pathv[1]);
}

void traces_in_folder(const char *folder, struct list *paths)
{
    glob_t found = {0};

    find(folder, "*.json", &found);
    if (found.gl_pathc == 0)
        die("%s: holds no file that ends in .json or .json.gz; name the traces' own folder",
            folder);
    for (size_t i = 0; i < found.gl_pathc; i++)
        list_add(paths, alloc_string(found.gl_pathv[i]));
    globfree(&found);
}

char *trace_in_folder(const char *folder)
{
    struct sniffed first = {0};
    glob_t ranks = {0}, found = {0};
    char *path = NULL;

    /* A rank that was not exported has no trace, and must not be passed over. */
    find(folder, "*/ASCEND_PROFILER_OUTPUT", &ranks);
    refuse_several(folder, &ranks);
    globfree(&ranks);

    /* After the first match, only what another decoder reads counts as a second profile. */
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        bool is_first = found.gl_pathc == 0;

        if (format->in_folder && (is_first || (!format->is_second_form && format->is.decoder &&
                                               format->is.decoder != first.decoder)))
            find(folder, format->in_folder, &found);
        if (is_first && found.gl_pathc > 0)
            first = format->is;
    }
    if (first.format == FORMAT_FOREIGN)
        die("%s: is %s; %s", folder, first.description, first.remedy);
    if (first.decoder && !first.decoder->takes_folders) {
        refuse_several(folder, &found);
        path = alloc_string(found.gl_pathv[0]);
    }
    globfree(&found);
    return path;
}

struct text sniff_without_report_ending(struct text path)
{
    static const char *const endings[] = {".nsys-rep", ".qdrep"};

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends(path, text_of(endings[i])))
            return (struct text){path.data, path.size - strlen(endings[i])};
    return path;
}

bool take_rocprof_ending(struct text *path)
{
    for (const char *star = rocprof_names; (star = strchr(star, '*')); star++) {
        struct text ending = {star + 1, strcspn(star + 1, " ")};

        if (text_ends(*path, ending) && text_ends(ending, TEXT(".csv"))) {
            path->size -= ending.size;
            return true;
        }
    }
    return false;
}

bool sniff_is_profile(enum file_format format)
{
    return format == FORMAT_SQLITE || format == FORMAT_NSYS_REPORT || format == FORMAT_TRACE ||
           format == FORMAT_MSOP_FRAMES || format == FORMAT_ROCPROF_CSV;
}

void sniff_refuse(struct input *input, const char *wanted, const char *remedy)
{
    struct sniffed found = sniff(input);

    if (found.decoder)
        remedy = alloc_printf("decode it with %s", found.decoder->program);
    die("%s: is %s, not %s; %s", input->name, found.description, wanted,
        found.remedy ? found.remedy : remedy);
}

void sniff_refuse_foreign(struct input *input, const char *wanted)
{
    if (sniff(input).format == FORMAT_FOREIGN)
        sniff_refuse(input, wanted, NULL);
}
