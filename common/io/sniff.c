#include "io/sniff.h"

#include "base/error.h"
#include "base/utf8.h"

enum { SNIFF_SIZE = 512 };

#define MAGIC(offset, bytes) offset, bytes, sizeof(bytes) - 1

static const char from_nsight[] = "decode it with nvtx-extract";
static const char from_msop[] = "decode it with msop-decode";
static const char from_utf16[] = "convert it with 'iconv -f UTF-16 -t UTF-8'";

static const struct signature {
    size_t offset;
    const char *bytes;
    size_t size;
    struct sniffed result;
} signatures[] = {
    {MAGIC(0, "SQLite format 3\0"), {FORMAT_SQLITE, "an SQLite database", from_nsight}},
    {MAGIC(0, "NVIDIA Tegra Profiler Report"),
     {FORMAT_NSYS_REPORT, "an Nsight Systems report", from_nsight}},
    {MAGIC(0, "PK\x03\x04"), {FORMAT_FOREIGN, "a zip archive", "unpack it with unzip"}},
    {MAGIC(257, "ustar"), {FORMAT_FOREIGN, "a tar archive", "unpack it with 'tar xf'"}},
    {MAGIC(0, "\x28\xb5\x2f\xfd"), {FORMAT_FOREIGN, "zstd data", "pipe it through 'zstd -dc'"}},
    {MAGIC(0, "\3757zXZ"), {FORMAT_FOREIGN, "xz data", "pipe it through 'xz -dc'"}},
    {MAGIC(0, "BZh"), {FORMAT_FOREIGN, "bzip2 data", "pipe it through 'bzip2 -dc'"}},
    {MAGIC(0, "\x1f\x8b"), {FORMAT_FOREIGN, "gzipped twice", "pipe it through 'gzip -dc'"}},
    {MAGIC(0, "version https://git-lfs"),
     {FORMAT_FOREIGN, "a Git LFS pointer", "fetch the file with 'git lfs pull'"}},
    {MAGIC(0, "\xff\xfe"), {FORMAT_FOREIGN, "UTF-16 text", from_utf16}},
    {MAGIC(0, "\xfe\xff"), {FORMAT_FOREIGN, "UTF-16 text", from_utf16}},
};

/* A stream's first line is a whole object with a "kind". */
static bool begins_with_record(struct text head)
{
    const char *newline = memchr(head.data, '\n', head.size);
    struct text line = newline ? text_between(head.data, newline) : head;

    return text_starts(line, TEXT("{\"kind\":")) ||
           (text_starts(line, TEXT("{")) && text_ends(text_trim(line), TEXT("}")) &&
            text_find(line, TEXT("\"kind\"")) && !text_find(line, TEXT("\"traceEvents\"")));
}

/* There is no magic number, but a frame's header has a small type and padding, and filler bytes. */
static bool begins_with_frame(struct text head)
{
    const unsigned char *bytes = (const unsigned char *)head.data;

    return head.size >= 12 && bytes[0] % 4 == 0 && bytes[7] == 0 && bytes[9] < 4 &&
           (bytes[10] == 0x5a || bytes[10] == 0) && bytes[11] == 0x5a;
}

static struct sniffed sniff_json(struct input *input, struct text head)
{
    static const struct sniffed document = {FORMAT_JSON, "a JSON document",
                                            "if it is a trace, decode it with trace-decode"};
    const char *slash = strrchr(input->name, '/');
    struct text name = text_of(slash ? slash + 1 : input->name);

    /* A trace that fmt-trace made of a collection names that collection's schema. */
    if (text_find(head, TEXT("\"traceEvents\"")))
        return document;
    /* Their keys may be sorted, so what marks them can lie too far in. The name then decides. */
    if (text_find(head, TEXT("\"msopprof-collection/")) ||
        text_is(name, "collection_manifest.json"))
        return (struct sniffed){FORMAT_MSOP_MANIFEST, "a collection's manifest", from_msop};
    if (text_find(head, TEXT("\"memory_info_array\"")) || text_starts(name, TEXT("memory_info")))
        return (struct sniffed){FORMAT_MSOP_MEMORY, "a map of on-chip memory", from_msop};
    return document;
}

struct sniffed sniff(struct input *input)
{
    struct text head = input_peek(input, SNIFF_SIZE);

    if (head.size == 0)
        return (struct sniffed){FORMAT_EMPTY, "empty", "check the command that made it"};
    if (head.size > SNIFF_SIZE)
        head.size = SNIFF_SIZE;
    for (const struct signature *s = signatures; s < signatures + COUNT_OF(signatures); s++)
        if (head.size > s->offset &&
            text_starts(text_after(head, s->offset), (struct text){s->bytes, s->size}))
            return s->result;
    if (begins_with_frame(head))
        return (struct sniffed){FORMAT_MSOP_FRAMES, "a visualize_data.bin", from_msop};

    text_take(&head, TEXT(UTF8_BOM));
    head = text_trim(head);
    if (begins_with_record(head))
        return (struct sniffed){FORMAT_STREAM, "a profpipe stream",
                                "give it to a filter or to fmt-table"};
    if (text_starts(head, TEXT("{")) || text_starts(head, TEXT("[")))
        return sniff_json(input, head);
    return (struct sniffed){FORMAT_UNKNOWN, "of an unknown format", NULL};
}

void sniff_refuse(struct input *input, const char *wanted, const char *remedy)
{
    struct sniffed found = sniff(input);

    die("%s: is %s, not %s; %s", input->name, found.description, wanted,
        found.remedy ? found.remedy : remedy);
}
