#include "decode/formats.h"

#include <ctype.h>

#include "base/error.h"
#include "base/utf8.h"

enum { SNIFF_SIZE = 512, BLANK_LIMIT = 1 << 20 };

#define MAGIC(offset, bytes) offset, bytes, sizeof(bytes) - 1

static const char nsight_report[] = "an Nsight Systems report";
static const char from_nsight[] = "decode it with nvtx-extract";
static const char from_msop[] = "decode it with msop-decode";
static const char from_utf16[] = "convert it with 'iconv -f UTF-16 -t UTF-8'";
static const char from_tar[] = "unpack it with 'tar xf'";
static const char from_csv[] = "give its folder to msop-decode";
static const char from_report[] = "make it again with --format ndjson";

static const struct signature {
    size_t offset;
    const char *bytes;
    size_t size;
    struct sniffed result;
} signatures[] = {
    {MAGIC(0, "SQLite format 3\0"), {FORMAT_SQLITE, "an SQLite database", from_nsight}},
    {MAGIC(0, "NVIDIA Tegra Profiler Report"), {FORMAT_NSYS_REPORT, nsight_report, from_nsight}},
    {MAGIC(0, "PK\x03\x04"), {FORMAT_FOREIGN, "a zip archive", "unpack it with unzip"}},
    {MAGIC(257, "ustar\0"), {FORMAT_FOREIGN, "a tar archive", from_tar}},
    {MAGIC(257, "ustar  \0"), {FORMAT_FOREIGN, "a tar archive", from_tar}},
    {MAGIC(0, "\x28\xb5\x2f\xfd"), {FORMAT_FOREIGN, "zstd data", "pipe it through 'zstd -dc'"}},
    {MAGIC(0, "\3757zXZ"), {FORMAT_FOREIGN, "xz data", "pipe it through 'xz -dc'"}},
    {MAGIC(0, "BZh"), {FORMAT_FOREIGN, "bzip2 data", "pipe it through 'bzip2 -dc'"}},
    {MAGIC(0, "\x1f\x8b"), {FORMAT_FOREIGN, "gzipped twice", "pipe it through 'gzip -dc'"}},
    {MAGIC(0, "version https://git-lfs"),
     {FORMAT_FOREIGN, "a Git LFS pointer", "fetch the file with 'git lfs pull'"}},
    {MAGIC(0, "\xff\xfe\0\0"),
     {FORMAT_FOREIGN, "UTF-32 text", "convert it with 'iconv -f UTF-32 -t UTF-8'"}},
    {MAGIC(0, "\xff\xfe"), {FORMAT_FOREIGN, "UTF-16 text", from_utf16}},
    {MAGIC(0, "\xfe\xff"), {FORMAT_FOREIGN, "UTF-16 text", from_utf16}},
    {MAGIC(0, "<!DOCTYPE html"),
     {FORMAT_FOREIGN, "an HTML page", "name the profile that it was made from, or links to"}},
    {MAGIC(0, "{\"sources\":["), {FORMAT_FOREIGN, "a report in JSON", from_report}},
    {MAGIC(0, "block_id,"), {FORMAT_UNKNOWN, "a CSV file of metrics", from_csv}},
    {MAGIC(0, "Op Name,"), {FORMAT_UNKNOWN, "a CSV file of metrics", from_csv}},
};

static bool holds(struct text head, const char *string)
{
    return text_find(head, text_of(string)) != NULL;
}

static bool starts_however_spaced(struct text head, const char *start)
{
    for (size_t i = 0; i < head.size && *start; i++)
        if (!isspace((unsigned char)head.data[i]) && head.data[i] != *start++)
            return false;
    return !*start;
}

/* A stream's first line is a whole object with a "kind". */
static bool begins_with_record(struct text head)
{
    const char *newline = memchr(head.data, '\n', head.size);
    struct text line = newline ? text_between(head.data, newline) : head;

    return text_starts(line, TEXT("{\"kind\":")) ||
           starts_however_spaced(head, "{\"kind\":\"begin\"") ||
           (text_starts(line, TEXT("{")) && text_ends(text_trim(line), TEXT("}")) &&
            holds(line, "\"kind\"") && !holds(line, "\"traceEvents\""));
}

/* There is no magic number, but a frame's header has a small type and padding, and filler bytes. */
static bool begins_with_frame(struct text head)
{
    const unsigned char *bytes = (const unsigned char *)head.data;

    return head.size >= 12 && bytes[0] % 4 == 0 && bytes[7] == 0 && bytes[9] < 4 &&
           (bytes[10] == 0x5a || bytes[10] == 0) && bytes[11] == 0x5a;
}

/* As Windows writes it, but with no byte order mark. */
static bool begins_with_wide_text(struct text head)
{
    enum { LOOKED_AT = 16 };
    size_t i = 0;

    while (i + 1 < head.size && i < LOOKED_AT && head.data[i] && !head.data[i + 1])
        i += 2;
    return i == LOOKED_AT;
}

/* Each packet is a newline, a varint and that many bytes. Text could pass but for the controls. */
static bool begins_with_packets(struct text head)
{
    const unsigned char *bytes = (const unsigned char *)head.data;
    bool has_controls = false;

    for (size_t at = 0, size; at < head.size; at += size) {
        if (bytes[at++] != '\n')
            return false;
        size = 0;
        for (int shift = 0; shift < 28 && at < head.size; shift += 7) {
            size |= (size_t)(bytes[at] & 0x7f) << shift;
            if (bytes[at++] < 0x80)
                break;
        }
    }
    for (size_t i = 0; i < head.size; i++)
        has_controls |= bytes[i] < '\t';
    return has_controls;
}

static struct sniffed sniff_json(struct input *input, struct text head)
{
    static const struct sniffed trace = {FORMAT_TRACE, "a JSON trace",
                                         "decode it with trace-decode"};
    const char *slash = strrchr(input->name, '/');
    struct text name = text_of(slash ? slash + 1 : input->name);

    /* A trace that fmt-trace made of a collection names that collection's schema. */
    if (holds(head, "\"traceEvents\""))
        return trace;
    if (starts_however_spaced(head, "[{\"kind\":\"begin\""))
        return (struct sniffed){FORMAT_FOREIGN, "an array of records",
                                "put each on a line with \"jq -c '.[]'\""};
    /* Their keys may be sorted, so what marks them can lie too far in. The name then decides. */
    if (holds(head, "\"msopprof-collection/") || text_is(name, "collection_manifest.json"))
        return (struct sniffed){FORMAT_MSOP_MANIFEST, "a collection's manifest", from_msop};
    if (holds(head, "\"memory_info_array\"") || text_starts(name, TEXT("memory_info")))
        return (struct sniffed){FORMAT_MSOP_MEMORY, "a map of on-chip memory", from_msop};
    if ((holds(head, "\"deviceProperties\"") || holds(head, "\"ph\"")) && !holds(head, "\"kind\""))
        return trace;
    return (struct sniffed){FORMAT_JSON, "a JSON document",
                            "if it is a trace, decode it with trace-decode"};
}

/* What follows any byte order marks and blank lines. */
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

struct sniffed sniff(struct input *input)
{
    struct text head = input_peek(input, SNIFF_SIZE);

    if (head.size > SNIFF_SIZE)
        head.size = SNIFF_SIZE;
    for (const struct signature *s = signatures; s < signatures + COUNT_OF(signatures); s++)
        if (head.size > s->offset &&
            text_starts(text_after(head, s->offset), (struct text){s->bytes, s->size}))
            return s->result;
    if (begins_with_frame(head))
        return (struct sniffed){FORMAT_MSOP_FRAMES, "a visualize_data.bin", from_msop};
    if (begins_with_wide_text(head))
        return (struct sniffed){FORMAT_FOREIGN, "UTF-16 text",
                                "convert it with 'iconv -f UTF-16LE -t UTF-8'"};
    if (begins_with_packets(head))
        return (struct sniffed){FORMAT_FOREIGN, "a protobuf, such as Perfetto writes",
                                "convert a Perfetto trace with 'traceconv json'"};

    head = peek_at_text(input);
    if (head.size == 0)
        return (struct sniffed){FORMAT_EMPTY, "empty", "check the command that made it"};
    if (begins_with_record(head))
        return (struct sniffed){FORMAT_STREAM, "a profpipe stream",
                                "give it to a filter or to fmt-table"};
    if (text_starts(head, TEXT("{")) || text_starts(head, TEXT("[")))
        return sniff_json(input, head);
    if (holds(head, "\nProfile: ") || holds(head, "\n- Profile: ") || holds(head, "\n───"))
        return (struct sniffed){FORMAT_FOREIGN, "a text report", from_report};
    if (holds(head, "Total Time (ns)"))
        return (struct sniffed){FORMAT_UNKNOWN, "a table from 'nsys stats'",
                                "name the .nsys-rep or .sqlite file that it was made from"};
    if (holds(head, "Accelerator Core") && holds(head, "Start Time(us)"))
        return (struct sniffed){FORMAT_UNKNOWN, "torch_npu's table of kernels",
                                "name the trace_view.json beside it"};
    /* A report's format is private and may change, so what is nothing else is taken by its name. */
    if (sniff_without_report_ending(text_of(input->name)).size < strlen(input->name))
        return (struct sniffed){FORMAT_NSYS_REPORT, nsight_report, from_nsight};
    return (struct sniffed){FORMAT_UNKNOWN, "of an unknown format", NULL};
}

struct text sniff_without_report_ending(struct text path)
{
    static const char *const endings[] = {".nsys-rep", ".qdrep"};

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends(path, text_of(endings[i])))
            return (struct text){path.data, path.size - strlen(endings[i])};
    return path;
}

bool sniff_is_profile(enum file_format format)
{
    return format == FORMAT_SQLITE || format == FORMAT_NSYS_REPORT || format == FORMAT_TRACE ||
           format == FORMAT_MSOP_FRAMES;
}

void sniff_refuse(struct input *input, const char *wanted, const char *remedy)
{
    struct sniffed found = sniff(input);

    die("%s: is %s, not %s; %s", input->name, found.description, wanted,
        found.remedy ? found.remedy : remedy);
}

void sniff_refuse_foreign(struct input *input, const char *wanted)
{
    if (sniff(input).format == FORMAT_FOREIGN)
        sniff_refuse(input, wanted, NULL);
}
