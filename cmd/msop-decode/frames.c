#include "frames.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/word.h"
#include "io/temporary.h"

enum { HEADER_SIZE = 12, PATH_SIZE = 4096, FILLER = 0x5a, CHECKED_TIMELINE = 32 << 20 };

struct header {
    int64_t offset;
    uint64_t size; /* of the content with its padding */
    uint8_t type, padding, version, reserved;
};

struct reading {
    struct frames *frames;
    struct input *input;
    bool partial;
};

/* Fatal, unless the user accepts it. `loss` says what that costs. */
static void report_damage(struct reading *reading, int64_t offset, const char *loss, char *cause)
{
    if (!reading->partial)
        die("%s: byte %lld: %s; copy or record it again, or keep the sound frames with --partial",
            reading->frames->name, (long long)offset, cause);
    list_add(&reading->frames->losses,
             alloc_printf("byte %lld: %s; %s", (long long)offset, cause, loss));
    free(cause);
}

static bool report_cut(struct reading *reading, const struct header *header)
{
    report_damage(reading, header->offset, "that frame and any after it are missing",
                  alloc_printf("a frame of type %d and %llu bytes runs past the end of the file",
                               header->type, (unsigned long long)header->size));
    return false;
}

/* Copies to a file, or with an `fd` of -1 to nowhere. False if the input ends first. */
static bool pass_bytes(struct input *input, uint64_t size, int fd)
{
    while (size > 0) {
        struct text window = input_peek(input, 1);

        if (window.size == 0)
            return false;
        if (window.size > size)
            window.size = (size_t)size;
        if (fd >= 0)
            temporary_write(fd, window);
        input_consume(input, window.size);
        size -= window.size;
    }
    return true;
}

static bool is_sound_json(struct reading *reading, const struct header *header, struct text content)
{
    struct json_error error = {0, "expected an object"};
    bool may_be_array = header->type == FRAME_TIMELINE;

    if ((may_be_array || text_starts(text_trim(content), TEXT("{"))) &&
        json_validate(content, &error))
        return true;
    report_damage(
        reading, header->offset + HEADER_SIZE + (int64_t)error.offset, "that frame is missing",
        alloc_printf("the frame of type %d holds malformed JSON (%s)", header->type, error.cause));
    return false;
}

static void keep_snapshot(struct frames *frames, struct text slot, struct text content)
{
    uint32_t path =
        intern_add(&frames->paths, 0, (struct text){slot.data, strnlen(slot.data, slot.size)});
    uint32_t id = intern_add(&frames->contents, path, content);

    frames->snapshot_count = frames->contents.count;
    ALLOC_GROW(frames->snapshots, frames->snapshot_capacity, frames->snapshot_count);
    frames->snapshots[id] =
        (struct snapshot){intern_text(&frames->paths, path), intern_text(&frames->contents, id),
                          frames->snapshots[id].copies + 1};
}

/* Of two frames of one type the later holds, as the writer only ever appends. */
static struct frame *claim(struct reading *reading, const struct header *header)
{
    struct frame *frame = &reading->frames->of[header->type];

    reading->frames->repeated += frame->present;
    frame->present = true;
    frame->version = header->version;
    frame->offset = header->offset;
    frame->content.size = 0;
    return frame;
}

static bool read_whole(struct reading *reading, const struct header *header)
{
    size_t slot = header->type == FRAME_SOURCE ? PATH_SIZE : 0;

    if (header->size > FRAME_LIMIT) {
        report_damage(reading, header->offset, "that frame and any after it are missing",
                      alloc_printf("a frame of %llu bytes is past the limit of 256 MiB",
                                   (unsigned long long)header->size));
        return false;
    }

    struct text window = input_peek(reading->input, slot + header->size);

    if (window.size < slot + header->size)
        return report_cut(reading, header);

    struct text content = {window.data + slot, header->size - header->padding};

    if (header->type == FRAME_SOURCE)
        keep_snapshot(reading->frames, (struct text){window.data, slot}, content);
    else if (is_sound_json(reading, header, content))
        buffer_add(&claim(reading, header)->content, content);
    input_consume(reading->input, slot + header->size);
    return true;
}

/* One that is too large to check here is checked by the scanner that reads it. */
static bool read_timeline(struct reading *reading, const struct header *header)
{
    struct frames *frames = reading->frames;
    uint64_t size = header->size - header->padding;

    if (size <= CHECKED_TIMELINE) {
        struct text window = input_peek(reading->input, size);

        if (window.size >= size &&
            !is_sound_json(reading, header, (struct text){window.data, size}))
            return pass_bytes(reading->input, header->size, -1) || report_cut(reading, header);
    }

    int fd = temporary_create_unlinked();

    if (!pass_bytes(reading->input, size, fd) || !pass_bytes(reading->input, header->padding, -1)) {
        close(fd);
        return report_cut(reading, header);
    }
    if (frames->timeline_fd >= 0)
        close(frames->timeline_fd);
    frames->timeline_fd = fd;
    free(frames->timeline_name);
    frames->timeline_name = alloc_printf("%s: the frame whose content is at byte %lld",
                                         frames->name, (long long)header->offset + HEADER_SIZE);
    claim(reading, header);
    return true;
}

static bool is_known(uint8_t type)
{
    return (type >= FRAME_SOURCE && type <= FRAME_TABLES) ||
           (type >= FRAME_OCCUPANCY && type < FRAME_TYPES);
}

static bool read_content(struct reading *reading, const struct header *header)
{
    const struct input *input = reading->input;

    if (input_is_plain_file(input) && header->size > (uint64_t)(input->file_size - input->offset))
        return report_cut(reading, header);
    if (header->type == FRAME_TIMELINE)
        return read_timeline(reading, header);
    if (is_known(header->type))
        return read_whole(reading, header);
    if (!pass_bytes(reading->input, header->size, -1))
        return report_cut(reading, header);
    if (reading->frames->unknown++ == 0)
        reading->frames->first_unknown_type = header->type;
    return true;
}

/* False at the end of the file, or where no further frame can be found. */
static bool read_frame(struct reading *reading)
{
    struct text bytes = input_peek(reading->input, HEADER_SIZE);
    const uint8_t *tail = (const uint8_t *)bytes.data + 8;
    struct header header = {
        reading->input->offset, word_load(bytes.data), tail[0], tail[1], tail[2], tail[3]};

    if (bytes.size == 0 && !reading->input->cut)
        return false;
    if (bytes.size < HEADER_SIZE || header.reserved != FILLER || header.padding > 3 ||
        header.padding > header.size) {
        report_damage(reading, header.offset, "everything from there on is missing",
                      alloc_string(bytes.size < HEADER_SIZE
                                       ? "the file ends inside a frame's header"
                                       : "no frame begins here, as the one before it says"));
        return false;
    }
    input_consume(reading->input, HEADER_SIZE);
    return read_content(reading, &header);
}

struct frames *frames_read(struct input *input, bool partial)
{
    struct frames *frames = alloc_zeroed(1, sizeof *frames);
    struct reading reading = {frames, input, partial};

    frames->name = alloc_string(input->name);
    frames->timeline_fd = -1;
    input->tolerate_cut = partial;
    while (read_frame(&reading))
        continue;
    return frames;
}

void frames_write_notes(const struct frames *frames, struct writer *writer)
{
    for (size_t i = 0; i < frames->losses.count; i++)
        writer_incomplete(writer, "%s: %s", frames->name, frames->losses.items[i]);
    if (frames->unknown > 0)
        writer_warning(writer,
                       "%s: skipped %lld frame%s of an unknown type, the first of type %lld",
                       frames->name, (long long)frames->unknown, number_plural(frames->unknown),
                       (long long)frames->first_unknown_type);
    if (frames->repeated > 0)
        writer_warning(writer,
                       "%s: left out %lld frame%s that a later one of the same type replaces",
                       frames->name, (long long)frames->repeated, number_plural(frames->repeated));
}

const struct json *frames_json(struct frames *frames, enum frame_type type)
{
    struct frame *frame = frames ? &frames->of[type] : NULL;
    struct json_error error;

    if (!frame || frame->content.size == 0)
        return NULL;
    if (!frame->root &&
        !(frame->root = json_parse(&frame->parser, buffer_text(&frame->content), &error)))
        BUG("a frame that was sound no longer is");
    return frame->root;
}

void frames_forget_tree(struct frames *frames, enum frame_type type)
{
    if (frames) {
        json_parser_free(&frames->of[type].parser);
        frames->of[type].root = NULL;
    }
}

void frames_forget_trees(struct frames *frames)
{
    for (enum frame_type type = 0; type < FRAME_TYPES; type++)
        frames_forget_tree(frames, type);
}

bool frames_open_timeline(const struct frames *frames, struct input *input)
{
    if (!frames || frames->timeline_fd < 0)
        return false;
    input_open_again(input, frames->timeline_fd, frames->timeline_name);
    return true;
}

void frames_free(struct frames *frames)
{
    if (!frames)
        return;
    frames_forget_trees(frames);
    for (size_t type = 0; type < FRAME_TYPES; type++)
        buffer_free(&frames->of[type].content);
    if (frames->timeline_fd >= 0)
        close(frames->timeline_fd);
    for (size_t i = 0; i < frames->losses.count; i++)
        free((char *)frames->losses.items[i]);
    list_free(&frames->losses);
    intern_free(&frames->paths);
    intern_free(&frames->contents);
    free(frames->snapshots);
    free(frames->timeline_name);
    free(frames->name);
    free(frames);
}
