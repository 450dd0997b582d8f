#include "stream/operand_kind.h"

#include <sys/stat.h>

#include "base/alloc.h"
#include "decode/formats.h"
#include "stream/parse.h"

enum { PEEK_LIMIT = 16 << 20 };

bool contents_is_pipe(const char *path)
{
    struct stat status;

    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool contents_is_folder(const char *path)
{
    struct stat status;

    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool contents_names_msop(const struct record *record)
{
    return record->kind == KIND_PROFILE &&
           json_string_is(json_member(record_json(record), "type"), "msopprof");
}

/* Lines that do not parse are left for the reader to explain. */
static struct contents examine_stream(struct input *input)
{
    struct record_parser *parser = alloc_zeroed(1, sizeof *parser);
    struct contents contents = {.is_annotated = true};
    struct record record;
    struct json_error error;
    bool found = false;

    for (size_t start = 0; !found;) {
        struct text rest = text_after(input_window(input), start);
        const char *newline = memchr(rest.data, '\n', rest.size);

        if (newline) {
            struct text line = text_between(rest.data, newline);

            start += line.size + 1;
            found = record_parse(parser, line, &record, &error) &&
                    (record.kind == KIND_KERNEL || contents_names_msop(&record));
        } else if (input_window(input).size > PEEK_LIMIT || !input_fill(input)) {
            break;
        }
    }
    if (found && record.kind == KIND_KERNEL)
        contents.is_annotated = record_has(&record, FIELD_CLASS);
    else
        contents.is_msop = found;
    record_parser_free(parser);
    free(parser);
    return contents;
}

static struct contents examine_folder(const char *path)
{
    char *trace = trace_in_folder(path);
    struct contents contents = {.is_msop = !trace};

    free(trace);
    return contents;
}

struct contents contents_of(const char *path, struct input *pipe)
{
    bool is_pipe = contents_is_pipe(path);
    struct input input;

    if (!is_pipe && access(path, R_OK) != 0)
        return (struct contents){0};
    if (contents_is_folder(path))
        return examine_folder(path);
    input_open_keeping_raw(&input, path);
    input.tolerate_cut = true; /* Whoever reads all of it decides that. */

    enum file_format format = sniff(&input).format;
    struct contents contents = {.is_msop = format == FORMAT_MSOP_FRAMES ||
                                           format == FORMAT_MSOP_MANIFEST ||
                                           format == FORMAT_MSOP_MEMORY};

    if (format == FORMAT_STREAM)
        contents = examine_stream(&input);
    if (is_pipe)
        *pipe = input;
    else
        input_close(&input);
    return contents;
}
