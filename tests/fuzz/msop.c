/*
 * msOpProf's folders: what msop-decode accepts must become a sound stream.
 *
 * An input is cut at each form feed into sections. The first line of one names a file, or gives the
 * type of a frame, whose header is then made to fit: few mutations would leave a length right. What
 * is neither goes into visualize_data.bin as it is.
 */
#include <sys/stat.h>

#include "harness.h"

int msop_decode_main(int argc, char **argv);
#define main msop_decode_main
#include "../../cmd/msop-decode/main.c" /* NOLINT(bugprone-suspicious-include) */

#define CORE "core0.veccore0"

enum { SOURCE_PATH_SIZE = 4096 };

static const char *const files[] = {
    "visualize_data.bin",
    "trace.json",
    "memory_info.json",
    "collection_manifest.json",
    "OpBasicInfo.csv",
    "ArithmeticUtilization.csv",
    "L2Cache.csv",
    "Memory.csv",
    "MemoryL0.csv",
    "MemoryUB.csv",
    "PipeUtilization.csv",
    "ResourceConflictRatio.csv",
    (CORE "/trace.json"),
    (CORE "/" CORE "_code_exe.csv"),
    (CORE "/" CORE "_instr_exe.csv"),
};

static void add_zeros(struct buffer *out, size_t count)
{
    memset(buffer_reserve(out, count), 0, count);
    out->size += count;
}

static void add_frame(struct buffer *out, int64_t type, struct text content)
{
    size_t padding = -content.size % 4;

    for (int shift = 0; shift < 64; shift += 8)
        buffer_add_char(out, (char)((uint64_t)(content.size + padding) >> shift));
    buffer_printf(out, "%c%cZZ", (char)type, (char)padding);
    if (type == FRAME_SOURCE) {
        buffer_add(out, TEXT("a.cpp"));
        add_zeros(out, SOURCE_PATH_SIZE - strlen("a.cpp"));
    }
    buffer_add(out, content);
    add_zeros(out, padding);
}

/* Takes what comes before the first `mark`, and the mark. */
static struct text take_until(struct text *text, struct text mark)
{
    const char *end = text_find(*text, mark);
    struct text taken = end ? text_between(text->data, end) : *text;

    *text = text_after(*text, taken.size);
    text_take(text, mark);
    return taken;
}

static void place(struct text section, struct buffer *frames)
{
    struct text content = section, name = take_until(&content, TEXT("\n"));
    int64_t type;

    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (text_is(name, files[i])) {
            if (strchr(files[i], '/'))
                mkdir(CORE, 0777);
            put_file(files[i], content);
            return;
        }
    }
    if (number_parse_int(name, &type))
        add_frame(frames, type, content);
    else
        buffer_add(frames, section);
}

static void decode(void)
{
    struct writer writer;

    open_out(&writer);
    decode_profile(".", &writer);
    writer_close(&writer);
}

void fuzz(struct text data)
{
    struct buffer frames = {0};

    settings.features = features_choose(&features, preset);
    settings.partial = data.size % 2;
    if (!text_take(&data, TEXT("\f")))
        buffer_add(&frames, data);
    else
        while (data.size > 0)
            place(take_until(&data, TEXT("\f")), &frames);
    if (frames.size > 0)
        put_file(files[0], buffer_text(&frames));
    buffer_free(&frames);
    if (survives(decode))
        require_sound_out();
    for (size_t i = 0; i < COUNT_OF(files); i++)
        unlink(files[i]);
    rmdir(CORE);
}
